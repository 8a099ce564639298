// Asks nvcc, which needs no GPU, whether a file is CUDA and what its kernels need. To the
// emulator's compiler it is all host code, and much passes there that no card would be given.
#pragma once

#include "compile/build.hpp"
#include "emulator/runtime/control.hpp"

namespace lab {

struct NvccReview {
  std::string missing;  // why nvcc could not be asked. A verdict without it is provisional.
  std::optional<BuildFailure> failure;
  std::vector<emu::Footprint> footprints;
  std::string warnings = {};  // to show if the file then fails
};

// `driver` is as for build_module().
NvccReview ask_nvcc(const KernelFile& file, const std::string& driver = "");

// Puts the results of ask_nvcc() and build_module() in the cache, on two cores.
void compile_side_by_side(const KernelFile& file, const Target& target,
                          const std::string& signature, const std::string& driver);

// The one on the PATH, else the one that set-up downloaded, else nothing.
fs::path find_nvcc();

// What to tell the user, given NvccReview::missing.
std::string provisional_remark(const std::string& missing);

}  // namespace lab
