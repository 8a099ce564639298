// An all-gather in which each piece spreads both ways round the ring, and so takes half the rounds.
// lab: needs 8 devices
#include "ranks/ranks.cuh"

void all_gather(lab::Ranks& ranks, lab::PerRank<float> data, size_t n) {
  // Carries a rank's piece from `distance` places away from it to one place further.
  auto carry = [&](int owner, int distance, int direction) {
    auto [first, count] = lab::piece_of(n, ranks.size(), owner);
    int from = ranks.wrap(owner + distance * direction), to = ranks.wrap(from + direction);
    ranks.send(from, data[from] + first, to, data[to] + first, count);
  };
  for (int round = 0; round < ranks.size() / 2; ++round) {
    for (int owner = 0; owner < ranks.size(); ++owner) {
      carry(owner, round, 1);
      // On an even ring the two ways meet at the rank opposite, which needs only one of them.
      if (2 * round + 2 < ranks.size()) carry(owner, round, -1);
    }
    ranks.exchange();
  }
}
