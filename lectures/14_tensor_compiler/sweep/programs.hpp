// What the sweep compiles: graphs, and kernels that are written in SSA by hand.
#pragma once

#include "../compiler/graph.hpp"
#include "../compiler/ssa.hpp"

namespace micro {

Tensor softmax(const Tensor& x);
Tensor layer_norm(const Tensor& x, const Tensor& gain, const Tensor& bias);
Tensor gelu(const Tensor& x);

struct Program {
  std::string name;
  std::string computes;  // programs that agree in this are checked on the same data
  Tensor (*graph)(const Tensor& x);
  Kernel (*by_hand)(const Array& x) = nullptr;  // left out, the graph is lowered
  bool in_default_sweep = true;

  [[nodiscard]] Tensor graph_for(int rows, int cols) const;
  [[nodiscard]] Kernel kernel_for(int rows, int cols) const;
};

const std::vector<Program>& programs();

}  // namespace micro
