// From a .cu file to a program or a module that runs on the emulator.
#pragma once

#include "platform/build_cache.hpp"

namespace lab::emu {

struct CompileJob {
  fs::path input;
  std::vector<fs::path> include_folders = {};
  bool is_program = true;                  // else a module, to be loaded
  bool checked = true;                     // else optimised, with no findings and no counters
  std::vector<fs::path> more_inputs = {};  // the program's other .cu, .cpp and .c files
  Words definitions = {};                  // NAME or NAME=VALUE
  bool for_hopper = false;                 // else for the card of capability 8.0
  bool may_call_vendor = true;             // Thrust, CUB, cuRAND or cuBLAS
};

Outcome compile(const CompileJob& job, const BuildPlace& place);

// The header that every file starts with. It is most of the work in a small file, so it is kept
// precompiled in the cache.
fs::path prelude(bool checked);

// Text that changes whenever the same source would compile to something else.
std::string toolchain_identity();

}  // namespace lab::emu
