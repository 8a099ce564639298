// A flat array of parameters, or of their gradients, seen as the matrices of each layer.
#pragma once

#include "gpt2/data/arrays.hpp"
#include "gpt2/layout.hpp"

namespace lab::capstone {

using gpt2::Layout;

struct NormWeights {
  Matrix gain, bias;
};
struct LinearWeights {
  Matrix weights, bias;  // outputs x inputs, and one row
};
struct Tables {
  Matrix tokens, positions;
};

struct BlockWeights {
  NormWeights attention_norm;
  LinearWeights qkv, projection;
  NormWeights mlp_norm;
  LinearWeights up, down;
};

struct Weights {
  Weights(const Layout& layout, float* flat);

  Tables tables;
  std::vector<BlockWeights> blocks;
  NormWeights final_norm;
  LinearWeights unembed;  // the table of tokens again, with no bias

  Matrix matrices, vectors;  // all of the above
};

}  // namespace lab::capstone
