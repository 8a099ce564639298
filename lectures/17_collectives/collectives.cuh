// The collectives, each in one round, for ranks that are all linked to each other.
//
// They work in place on an array of n on each rank. Piece r of it belongs to rank r.
#pragma once

#include "arrays.cuh"

// Everyone gets rank 0's array.
inline void broadcast(lab::Ranks& ranks, Arrays data, size_t n) {
  for (int r = 1; r < ranks.size(); ++r) ranks.send(0, data[0], r, data[r], n);
  ranks.exchange();
}

// Rank 0 gets the sum of everyone's arrays.
inline void reduce(lab::Ranks& ranks, Arrays data, size_t n) {
  float* terms = ranks.allocate<float>(ranks.size() * n)[0];
  for (int r = 1; r < ranks.size(); ++r) ranks.send(r, data[r], 0, terms + r * n, n);
  ranks.exchange();
  for (int r = 1; r < ranks.size(); ++r) add(ranks, 0, data[0], terms + r * n, n);
}

// Sends one piece to the same place in another rank's array.
inline void send_piece(lab::Ranks& ranks, Arrays data, size_t n, int index, int from, int to) {
  auto [first, count] = lab::piece_of(n, ranks.size(), index);
  if (from != to) ranks.send(from, data[from] + first, to, data[to] + first, count);
}

// Each rank gets its piece of rank 0's array.
inline void scatter(lab::Ranks& ranks, Arrays data, size_t n) {
  for (int r = 0; r < ranks.size(); ++r) send_piece(ranks, data, n, r, 0, r);
  ranks.exchange();
}

// Rank 0 gets each rank's piece.
inline void gather(lab::Ranks& ranks, Arrays data, size_t n) {
  for (int r = 0; r < ranks.size(); ++r) send_piece(ranks, data, n, r, r, 0);
  ranks.exchange();
}

// Everyone gets each rank's piece.
inline void all_gather(lab::Ranks& ranks, Arrays data, size_t n) {
  for (int from = 0; from < ranks.size(); ++from) {
    for (int to = 0; to < ranks.size(); ++to) send_piece(ranks, data, n, from, from, to);
  }
  ranks.exchange();
}

// Each rank gets its piece of everyone's array, one after another in `received`: a transpose. That
// needs room for N pieces, which is a little over n if N does not divide it.
inline void all_to_all(lab::Ranks& ranks, Arrays data, size_t n, Arrays received) {
  for (int to = 0; to < ranks.size(); ++to) {
    auto [first, count] = lab::piece_of(n, ranks.size(), to);
    for (int from = 0; from < ranks.size(); ++from)
      ranks.send(from, data[from] + first, to, received[to] + from * count, count);
  }
  ranks.exchange();
}

// Each rank gets its piece of the sum. `room` is as for all_to_all.
inline void reduce_scatter(lab::Ranks& ranks, Arrays data, size_t n, Arrays room) {
  all_to_all(ranks, data, n, room);
  for (int r = 0; r < ranks.size(); ++r) {
    auto [first, count] = lab::piece_of(n, ranks.size(), r);
    for (int from = 0; from < ranks.size(); ++from) {
      if (from != r) add(ranks, r, data[r] + first, room[r] + from * count, count);
    }
  }
}
