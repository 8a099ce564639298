// Load v while multiplying by k, and the next k while multiplying by v.
//
// The two products take turns, so the two buffers are already a pipeline, with no more shared
// memory. This is FlashAttention-2's schedule.
// Still slow, on Hopper: mma.sync cannot keep its tensor cores full.
// lab: needs sm_80
#include "../mma_tiles.cuh"

template <int kD>
__global__ void __launch_bounds__(kThreads) attend(Attention<bf16> all) {
  extern __shared__ uint4 pieces[];
  auto& shared = *reinterpret_cast<MmaShared<kD>*>(pieces);
  Work work = work_at<kQueries, kKeys>(all, blockIdx.x);
  Attention<bf16> a = all.head(work.head);
  MmaWarp<kD> warp(shared, work.first_query);
  auto start_loading = [](auto& tile, const bf16* matrix, int first, int end) {
    for_each_piece(tile, matrix, first, end, [](bf16* to, const bf16* from, bool inside) {
      lab::copy_async(to, from, inside);
    });
    lab::commit_copies();
  };

  start_loading(shared.q, a.q, work.first_query, a.queries);
  start_loading(shared.k, a.k, 0, a.keys);
  for (int tile = 0; tile < work.key_tiles; ++tile) {
    lab::wait_for_copies<0>();
    __syncthreads();  // k is in, and everyone has finished with the last v
    start_loading(shared.v, a.v, tile * kKeys, a.keys);
    warp.score();

    lab::wait_for_copies<0>();
    __syncthreads();  // v is in, and everyone has finished with k
    if (tile + 1 < work.key_tiles) start_loading(shared.k, a.k, (tile + 1) * kKeys, a.keys);
    warp.mix_values(a, tile * kKeys);
  }
  warp.store(a);
}

void solve(const bf16* q, const bf16* k, const bf16* v, bf16* out, float* lse, int batch, int heads,
           int queries, int keys, int d, int causal) {
  Attention<bf16> all{q, k, v, out, lse, batch * heads, queries, keys, d, causal != 0};
  with_head_size(d, [&](auto size) { launch_mma<size>(attend<size>, all); });
}
