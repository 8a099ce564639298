// The two compilers' command lines.
#pragma once

#include "compile/build.hpp"
#include "platform/process.hpp"

namespace lab {

struct Job {
  const KernelFile& file;
  Target target;
  bool is_program;
  fs::path input;  // the file itself, or a wrapper that includes it
  fs::path output;
  fs::path dependencies;  // in Make's format
  fs::path scratch;
};

// A file that includes itself, or an endless template, must not take the machine with it.
constexpr Limits kCompilerLimits{300, size_t{6} << 30, size_t{16} << 20};

Outcome compile_for_emulator(const Job& job);
Outcome compile_for_gpu(const Job& job);

// Where the emulator's headers are kept precompiled. They are made when first needed, or by
// prepare_preludes() for a process that will only be able to read them.
fs::path prelude_folder();
void prepare_preludes();

// Text that changes whenever the same source would compile to something else.
std::string emulator_identity();
std::string gpu_identity(const Gpu& gpu);

}  // namespace lab
