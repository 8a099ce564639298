// The model's operations, and the exercise that does each.
#pragma once

#include <vector>

namespace lab::capstone {

enum class Operation {
  Embed,
  LayerNorm,
  Linear,
  Append,
  CachedAttention,
  Add,
  TopK,
  SwapHeads,
  Attention,
  Loss,
  LinearBackward,
  NormBackward,
  KeyGradients,
  QueryGradients,
  EmbedBackward,
  Adamw
};

struct OperationFacts {
  Operation operation;
  const char *name, *exercise;
  bool generates, trains;
  const char* parameters;  // of its `solve`
};

const std::vector<OperationFacts>& all_operations();

}  // namespace lab::capstone
