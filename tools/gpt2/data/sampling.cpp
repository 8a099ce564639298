#include "gpt2/data/sampling.hpp"

#include <algorithm>
#include <cmath>

namespace lab::capstone {

int Sampling::candidates_among(int vocabulary) const {
  return temperature == 0 ? 1 : top_k == 0 ? vocabulary : std::min(top_k, vocabulary);
}

std::vector<Likely> likeliest(std::span<const float> logits, int count) {
  std::vector<Likely> all;
  all.reserve(logits.size());
  for (int token = 0; const float logit : logits) all.push_back({token++, logit});
  std::partial_sort(all.begin(), all.begin() + count, all.end(), [](Likely a, Likely b) {
    return a.logit == b.logit ? a.token < b.token : a.logit > b.logit;
  });
  all.resize(count);
  return all;
}

int draw(const std::vector<Likely>& candidates, const Sampling& sampling, Random& random) {
  if (candidates.size() == 1) return candidates[0].token;
  std::vector<double> running;  // the sum of the weights so far
  running.reserve(candidates.size());
  double total = 0;
  for (const Likely& candidate : candidates) {
    total += std::exp((double(candidate.logit) - candidates[0].logit) / sampling.temperature);
    running.push_back(total);
  }
  // The fewest that together have top_p of the weight.
  const auto last = std::lower_bound(running.begin(), running.end() - 1, sampling.top_p * total);
  const double point = double(random.next() >> 11) * 0x1p-53 * *last;
  return candidates[std::upper_bound(running.begin(), last, point) - running.begin()].token;
}

}  // namespace lab::capstone
