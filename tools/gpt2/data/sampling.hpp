// From logits to the next token.
#pragma once

#include <span>

#include "check/random.hpp"

namespace lab::capstone {

struct Sampling {
  double temperature = 0;  // 0 always takes the likeliest
  int top_k = 0;           // 0 for no limit
  double top_p = 1;

  // How many of the likeliest tokens have a chance.
  [[nodiscard]] int candidates_among(int vocabulary) const;
};

struct Likely {
  int token;
  float logit;
};

// Highest first; of two that are equal, the lower token.
std::vector<Likely> likeliest(std::span<const float> logits, int count);

int draw(const std::vector<Likely>& candidates, const Sampling& sampling, Random& random);

}  // namespace lab::capstone
