// A pipelined broadcast that counts its partial chunk, and runs until the pipeline has drained.
// lab: needs 8 devices
#include "ranks/ranks.cuh"

constexpr int kChunk = 16;  // floats; a real one would be hundreds of kilobytes

void broadcast(lab::Ranks& ranks, lab::PerRank<float> data, size_t n) {
  long chunks = long((n + kChunk - 1) / kChunk);
  // The last chunk leaves rank 0 in round chunks - 1, and then has size - 2 more hops to make.
  for (long round = 0; round != chunks + ranks.size() - 2; ++round) {
    for (int r = 0; r + 1 < ranks.size(); ++r) {
      long chunk = round - r;  // each rank runs one round behind the one before it
      if (chunk < 0 || chunk >= chunks) continue;
      size_t first = chunk * kChunk;
      ranks.send(r, data[r] + first, r + 1, data[r + 1] + first,
                 std::min<size_t>(kChunk, n - first));
    }
    ranks.exchange();
  }
}
