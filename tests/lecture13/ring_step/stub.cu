// Write: the ring of an N-body simulation, in which every point meets all.
//
// here[r] holds the points of lab::piece_of(n, ranks.size(), r). Call visit()
// once for each rank and each piece, its own included. Pieces may differ in
// length or be empty; here[r] and spare[r] each have room for the longest.
// Send only to ranks.wrap(r + 1), and send no more than you must.
// common/ranks/ranks.cuh explains send() and exchange().
// lab: needs 8 devices
#include <functional>
#include <utility>

#include "ranks/ranks.cuh"

// Queues, in the rank's stream, its work on `count` points that lie in its own memory.
using Visit = std::function<void(int rank, const float* points, size_t count)>;

void visit_all(lab::Ranks& ranks, lab::PerRank<float> here, lab::PerRank<float> spare, size_t n,
               const Visit& visit) {
  // TODO: at each step, visit what is here and pass it on.
}
