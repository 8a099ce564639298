// A broadcast as a scatter and then an all-gather, so that every link carries a little.
// lab: needs 8 devices
#include "ranks/ranks.cuh"

void broadcast(lab::Ranks& ranks, lab::PerRank<float> data, size_t n) {
  auto send_piece = [&](int owner, int from, int to) {
    auto [first, count] = lab::piece_of(n, ranks.size(), owner);
    ranks.send(from, data[from] + first, to, data[to] + first, count);
  };
  for (int owner = 1; owner < ranks.size(); ++owner) send_piece(owner, 0, owner);
  ranks.exchange();  // a rank can pass its piece on only once it has it

  // Rank 0 lacks nothing. The links from it carry two pieces in all, and the others one.
  for (int owner = 0; owner < ranks.size(); ++owner) {
    for (int to = 1; to < ranks.size(); ++to) {
      if (to != owner) send_piece(owner, owner, to);
    }
  }
  ranks.exchange();
}
