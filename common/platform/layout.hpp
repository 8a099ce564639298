// Where this build keeps things, as CMake found them.
#pragma once

#include "platform/files.hpp"

namespace lab {

struct Layout {
  fs::path root;       // the checkout
  fs::path workspace;  // holds exercises/ and .lab/; the checkout, unless LAB_WORKSPACE moves it
  fs::path build;
  fs::path cache;  // compiled kernel files; LAB_CACHE_DIR moves it
  fs::path emulator_library, interpose_library, common_library;
  std::string ctest, compiler;
  std::vector<std::string> compiler_flags;  // those that choose a standard library or a target
  bool compiler_is_clang;
  std::string launcher;  // qemu, in a build for another processor
};

const Layout& layout();

// Brings CMake targets up to date.
void build_targets(const std::vector<std::string>& targets);

// A path as a user would type it: relative to the checkout or the current folder where it can be.
std::string shown(const fs::path& path);

}  // namespace lab
