// Keep one block on each SM, and let it take tile after tile of queries.
//
// The producer loads the next tile's operands while the consumers finish and store this one.
// Still slow: the warpgroups can fall into step, and then all do their softmax at once.
// lab: needs sm_90a
#include "../overlap.cuh"
#include "../work_queue.cuh"
#include "device/card.cuh"

template <int kD>
__global__ void __launch_bounds__(kSpecialisedThreads<kD>, 1)
    attend(const __grid_constant__ Maps maps, Attention<bf16> all) {
  auto& shared = HopperShared<kD>::set_up();
  if (int group = lab::warpgroup_index(); group == 0) {
    lab::shrink_registers<kProducerRegisters<kD>>();
    if (threadIdx.x == 0) produce(shared, maps, all);
  } else {
    lab::grow_registers<kConsumerRegisters<kD>>();
    KeyCursor at;  // the rings go on turning from one piece of work to the next
    Work work;
    for (lab::Cursor<1> query; await_work(shared, query, work); query.advance()) {
      Consumer<kD> me(shared, group - 1, work);
      attend_overlapped(me, all, query, at);
    }
  }
}

void solve(const bf16* q, const bf16* k, const bf16* v, bf16* out, float* lse, int batch, int heads,
           int queries, int keys, int d, int causal) {
  Attention<bf16> all{q, k, v, out, lse, batch * heads, queries, keys, d, causal != 0};
  with_head_size(d, [&](auto size) {
    launch_hopper<size>(attend<size>, kSpecialisedThreads<size>, all, lab::multiprocessors());
  });
}
