// Compiles one .cu file on demand, through a cache that any number of processes can share.
#pragma once

#include <optional>

#include "compile/kernel_file.hpp"

namespace lab {

struct Gpu;

// What a file is compiled for.
struct Target {
  enum class Kind { Checked, Unchecked, Gpu };
  Kind kind = Kind::Checked;
  const Gpu* gpu = nullptr;

  static Target checked() { return {Kind::Checked}; }
  // The emulator, optimised, with no findings and no counters.
  static Target unchecked() { return {Kind::Unchecked}; }
  static Target on(const Gpu& gpu) { return {Kind::Gpu, &gpu}; }

  [[nodiscard]] bool is_gpu() const { return kind == Kind::Gpu; }
  [[nodiscard]] bool is_checked() const { return kind == Kind::Checked; }
};

struct BuildFailure {
  bool unsupported = false;  // the file may be fine, but not for this target
  std::string headline;
  std::string detail;  // indented lines
};

struct Build {
  fs::path binary;
  std::optional<BuildFailure> failure;
};

// A loadable module around the file's `solve`, which must have `signature`. `driver` is CUDA source
// that follows the file; it defines `solve` where the file only supplies its parts.
Build build_module(const KernelFile& file, const Target& target, const std::string& signature,
                   const std::string& driver = "");

// An executable from a file with a main().
Build build_program(const KernelFile& file, const Target& target);

// A loadable library from a file that exports its own functions.
Build build_library(const KernelFile& file, const Target& target);

}  // namespace lab
