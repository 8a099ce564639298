// Stage 4. SSA to CUDA source, an instruction to a line. It includes no header, so NVRTC needs no
// search path.
#pragma once

#include "ssa.hpp"

namespace micro {

// The device functions that kernels call. A source file needs it once, at its top.
std::string_view prelude();

// An `extern "C"` kernel called `symbol`.
std::string emit(const Kernel& kernel, const std::string& symbol);

}  // namespace micro
