// Do the softmax while the tensor cores multiply.
//
// Exponentials run on other units than products do, so they can be hidden: behind the last tile's
// second product, and behind another warpgroup's products. Both are in overlap.cuh.
// Still slow: each block starts with empty buffers, and ends with nothing but stores to do.
// lab: needs sm_90a
#include "../overlap.cuh"

template <int kD>
__global__ void __launch_bounds__(kSpecialisedThreads<kD>, 1)
    attend(const __grid_constant__ Maps maps, Attention<bf16> all) {
  auto& shared = HopperShared<kD>::set_up();
  int group = lab::warpgroup_index();
  Work work = work_at<64 * kGroups<kD>, kKeys>(all, blockIdx.x);
  if (group > 0) {
    lab::grow_registers<kConsumerRegisters<kD>>();
    shared.q.wait(0);
    Consumer<kD> me(shared, group - 1, work);
    attend_overlapped(me, Turns<kD>(group - 1), all, 0, 0);
  } else {
    lab::shrink_registers<kProducerRegisters<kD>>();
    if (threadIdx.x != 0) return;
    shared.q.load(0, maps.q, work.head, work.first_query);
    for (int tile = 0; tile < work.key_tiles; ++tile) shared.load_keys(tile, maps, work.head, tile);
  }
}

void solve(const bf16* q, const bf16* k, const bf16* v, bf16* out, float* lse, int batch, int heads,
           int queries, int keys, int d, int causal) {
  Attention<bf16> all{q, k, v, out, lse, batch * heads, queries, keys, d, causal != 0};
  with_head_size(
      d, [&](auto size) { launch_hopper<size>(attend<size>, kSpecialisedThreads<size>, all); });
}
