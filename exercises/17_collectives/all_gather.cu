// Write: an all-gather that uses a ring in both directions.
//
// data[r] is rank r's array of n, in which only lab::piece_of(n, ranks.size(),
// r) is good. Give every rank every piece. A rank may send only to its two
// neighbours, there is time for ranks.size() / 2 rounds, and nobody should get
// a piece twice. common/ranks/ranks.cuh explains send() and exchange().
// lab: needs 8 devices
#include "ranks/ranks.cuh"

void all_gather(lab::Ranks& ranks, lab::PerRank<float> data, size_t n) {
  // TODO: in each round, pass on what arrived in the last.
}
