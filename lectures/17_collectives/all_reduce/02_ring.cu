// Cut the array into N pieces, and pass them all round a ring at once.
//
// On its first lap a piece gathers each rank's share of its sum; on the second, the finished piece
// is copied to everyone. Every link is busy in every round, and carries less than two arrays in
// all.
// Still slow, for small arrays: 2 (N - 1) rounds, each of which waits for the last.
//
// lab: needs 8 devices
#include "../arrays.cuh"

void all_reduce(lab::Ranks& ranks, Arrays data, size_t n) {
  const int size = ranks.size();
  auto piece = [&](int index) { return lab::piece_of(n, size, ranks.wrap(index)); };
  Arrays inbox = ranks.allocate<float>(piece(0).count);

  // Reduce-scatter. A rank passes on the piece that it added to in the round before.
  for (int round = 0; round < size - 1; ++round) {
    for (int r = 0; r < size; ++r) {
      auto [first, count] = piece(r - round);
      ranks.send(r, data[r] + first, ranks.wrap(r + 1), inbox[ranks.wrap(r + 1)], count);
    }
    ranks.exchange();
    for (int r = 0; r < size; ++r) {
      auto [first, count] = piece(r - 1 - round);
      add(ranks, r, data[r] + first, inbox[r], count);
    }
  }

  // All-gather. Rank r starts with the whole sum of piece r + 1.
  for (int round = 0; round < size - 1; ++round) {
    for (int r = 0; r < size; ++r) {
      auto [first, count] = piece(r + 1 - round);
      ranks.send(r, data[r] + first, ranks.wrap(r + 1), data[ranks.wrap(r + 1)] + first, count);
    }
    ranks.exchange();
  }
}

void solve(const float* in, float* out, int ranks, size_t n) {
  on_ranks(in, out, ranks, n, all_reduce);
}
