// Stage 2. Decides which nodes share a pass over the row.
//
// No operation mixes rows, so a whole graph becomes one kernel. Within it only a reduction forces
// a new pass, because whatever uses its result must wait for the whole row.
#pragma once

#include "graph.hpp"

namespace micro {

struct Step {
  const Node* result;  // has one value for each row, or is the graph's result
  Nodes pass;          // what is computed at each column on the way, inputs first; may be empty

  [[nodiscard]] int width() const { return pass.empty() ? 1 : pass.back()->array.cols; }
};

// In the order in which they must run. The last makes the graph's result.
std::vector<Step> fuse(const Tensor& result);

// The passes, and what they save over a launch for each node.
std::string print_fusion(const Tensor& result);

}  // namespace micro
