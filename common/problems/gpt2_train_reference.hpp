// GPT-2's forward and backward passes on the host, in fp64, written to be plainly right.
#pragma once

#include <span>
#include <vector>

#include "gpt2/layout.hpp"

namespace lab::gpt2 {

// Sequences of `length` tokens, end to end, and the token that should follow each.
struct Batch {
  std::span<const int> tokens, targets;
  int length;
};

// One for each token. The heads may be of any width.
std::vector<double> reference_losses(const Layout& layout, std::span<const float> parameters,
                                     const Batch& batch);

// The gradient of the mean of those losses, laid out as the parameters are.
std::vector<double> reference_gradients(const Layout& layout, std::span<const float> parameters,
                                        const Batch& batch);

}  // namespace lab::gpt2
