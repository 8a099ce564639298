// Runs a kernel's SSA form on the host, and counts its work. This defines what the form means.
#pragma once

#include "ssa.hpp"

namespace micro {

struct Interpretation {
  Values output;       // NaN where nothing was stored
  uint64_t flops = 0;  // any function of floats counts as one, even exp
  uint64_t bytes = 0;  // loaded and stored, in global memory
};

// A block's threads run in step, so this finds bad indices and split barriers, but no races: those
// are for the emulator.
Interpretation interpret(const Kernel& kernel, const std::vector<Values>& inputs);

}  // namespace micro
