// The settings of a training run, with the defaults filled in, and the text that it learns from.
#pragma once

#include "gpt2/files/config.hpp"
#include "gpt2/files/vocabulary.hpp"
#include "gpt2/run/request.hpp"

namespace lab::capstone {

struct Plan {
  Plan(const Request& request, const Training& training, bool on_gpu);

  std::optional<ModelFiles> files;  // none for a new model
  Layout layout{};
  Vocabulary vocabulary;
  std::vector<int> text;
  int steps = 0, batch = 0, length = 0;  // the batch is that of all the ranks together
  float rate = 0;
  uint64_t seed;

  [[nodiscard]] std::string describe() const;
};

}  // namespace lab::capstone
