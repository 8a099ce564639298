// Stage 3. Turns whole-tensor steps into what one thread does: this is the part that Triton's
// compiler does for you.
#pragma once

#include "graph.hpp"
#include "ssa.hpp"

namespace micro {

// The kernel takes the graph's inputs, and then the result, which is called `out`.
Kernel lower(const std::string& name, const Tensor& result);

}  // namespace micro
