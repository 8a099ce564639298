// Fix: a pipelined broadcast that loses the end of the array.
//
// Every rank should end with rank 0's array. It goes down the line in chunks,
// so that all the links work at once. It was tested on two ranks with 1,024
// floats, and passed. There are two mistakes, both about the last chunks.
// lab: needs 8 devices
#include "ranks/ranks.cuh"

constexpr int kChunk = 16;  // floats; a real one would be hundreds of kilobytes

void broadcast(lab::Ranks& ranks, lab::PerRank<float> data, size_t n) {
  long chunks = long(n / kChunk);
  for (long round = 0; round < chunks; ++round) {
    for (int r = 0; r + 1 < ranks.size(); ++r) {
      long chunk = round - r;  // each rank runs one round behind the one before it
      if (chunk < 0 || chunk >= chunks) continue;
      size_t first = chunk * kChunk;
      ranks.send(r, data[r] + first, r + 1, data[r + 1] + first, kChunk);
    }
    ranks.exchange();
  }
}
