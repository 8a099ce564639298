// Counts the scores that each rank computes at each step of the ring, under a causal mask.
#include <algorithm>
#include <cstdio>

#include "../shard.cuh"

constexpr int kTokens = 1000;
constexpr long kScores = kTokens * (kTokens + 1L) / 2;

// The same count that attend_visitors() loops over.
long scores(Shard queries, Shard keys) {
  long count = 0;
  for (int i = 0; i < queries.count; ++i) count += keys.seen_by(queries.position(i));
  return count;
}

// A step lasts as long as its busiest rank. Returns the sum of those, or -1 if scores went missing.
long show(const char* name, Sharding sharding, int ranks) {
  printf("%-10s", name);
  for (int r = 0; r < ranks; ++r) printf("  rank %d", r);
  long all = 0, waited = 0;
  for (int step = 0; step < ranks; ++step) {
    printf("\n  step %d  ", step);
    long busiest = 0;
    for (int r = 0; r < ranks; ++r) {
      long count =
          scores(sharding(kTokens, ranks, r), sharding(kTokens, ranks, (r - step + ranks) % ranks));
      printf("%8ld", count);
      all += count;
      busiest = std::max(busiest, count);
    }
    waited += busiest;
  }
  printf("\n  the busiest ranks add up to %ld: %.2f times as fast as one rank\n", waited,
         double(kScores) / double(waited));
  return all == kScores ? waited : -1;
}

int main(int argc, char** argv) {
  bool as_predicted = true;
  for (int ranks : lab::rank_counts(argc, argv)) {
    printf("%d tokens, %ld scores\n", kTokens, kScores);
    long uneven = show("contiguous", contiguous, ranks), even = show("striped", striped, ranks);
    as_predicted &= even > 0 && even <= uneven && double(even) * ranks < 1.03 * kScores;
  }
  return as_predicted ? 0 : 1;
}
