// What `tune` knows about the candidates that it has tried.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lab::tune {

struct Proposal {
  std::string source;  // empty if the proposer failed
  std::string about;   // what was changed, or how the proposer failed
};

struct Score {
  std::string verdict;  // one of `eval`'s, or "failed" or "no-answer"
  std::string message = {};
  std::optional<double> value = {};  // only of a correct candidate
};

struct Step {
  Proposal proposal;
  Score score;
};

struct History {
  std::string metric;
  bool maximise = false;
  std::vector<Step> steps = {};  // the first is the original

  [[nodiscard]] bool is_better(const Score& a, const Score& b) const {
    return a.value && (!b.value || (maximise ? *a.value > *b.value : *a.value < *b.value));
  }

  // The earliest of the best; the original while none is correct.
  [[nodiscard]] size_t best() const {
    size_t chosen = 0;
    for (size_t i = 1; i < steps.size(); ++i) {
      if (is_better(steps[i].score, steps[chosen].score)) chosen = i;
    }
    return chosen;
  }
};

}  // namespace lab::tune
