// The ring: each rank works on the piece that is here while that piece travels to the next rank.
// lab: needs 8 devices
#include <functional>
#include <utility>

#include "ranks/ranks.cuh"

// Queues, in the rank's stream, its work on `count` points that lie in its own memory.
using Visit = std::function<void(int rank, const float* points, size_t count)>;

void visit_all(lab::Ranks& ranks, lab::PerRank<float> here, lab::PerRank<float> spare, size_t n,
               const Visit& visit) {
  for (int step = 0; step < ranks.size(); ++step) {
    // What is at rank r now began `step` places back, and has that piece's length.
    auto count = [&](int r) { return lab::piece_of(n, ranks.size(), ranks.wrap(r - step)).count; };

    // After the last step the pieces would only arrive back home.
    if (step + 1 < ranks.size()) {
      for (int r = 0; r < ranks.size(); ++r) {
        int next = ranks.wrap(r + 1);
        ranks.send(r, here[r], next, spare[next], count(r));  // here[next] is still being read
      }
    }
    ranks.start_exchange();
    for (int r = 0; r < ranks.size(); ++r) visit(r, here[r], count(r));
    ranks.finish_exchange();
    std::swap(here, spare);
  }
}
