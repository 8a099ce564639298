// Gives a candidate its verdict and its figure, always in another process.
#pragma once

#include <cstdint>

#include "platform/files.hpp"
#include "tune/step.hpp"

namespace lab::tune {

struct Scorer {
  std::string metric;
  double seconds;
  std::string command;                  // for sh; if empty, `lab eval` judges
  std::vector<std::string> eval_words;  // what follows `lab eval`, but for the file and the seed

  [[nodiscard]] Score score(const fs::path& file, uint64_t seed) const;
};

// Of `lab eval`'s metrics, whether this one is a time rather than a counter. Fails if it is
// neither.
bool is_timed(const std::string& metric);

}  // namespace lab::tune
