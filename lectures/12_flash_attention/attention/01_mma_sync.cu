// Both products on the tensor cores, with the softmax done on their accumulators.
//
// Inputs are bf16; scores, totals and the output are gathered in fp32. The scores never leave the
// registers: see running_rows.cuh for the softmax and mma_tiles.cuh for the products.
// Still slow: the block does nothing while a tile is on its way.
// lab: needs sm_80
#include "../mma_tiles.cuh"

template <int kD>
__global__ void __launch_bounds__(kThreads) attend(Attention<bf16> all) {
  extern __shared__ uint4 memory[];
  auto& shared = *reinterpret_cast<MmaShared<kD>*>(memory);
  auto copy = [](bf16* to, const bf16* from, bool inside) {
    uint4 piece = {};
    if (inside) piece = *reinterpret_cast<const uint4*>(from);
    *reinterpret_cast<uint4*>(to) = piece;
  };
  Work work = work_at<kQueries, kKeys>(all, blockIdx.x);
  Attention<bf16> a = all.head(work.head);
  MmaWarp<kD> warp(shared, work.first_query);

  for_each_piece(shared.q, a.q, work.first_query, a.queries, copy);
  for (int tile = 0; tile < work.key_tiles; ++tile) {
    for_each_piece(shared.k, a.k, tile * kKeys, a.keys, copy);
    for_each_piece(shared.v, a.v, tile * kKeys, a.keys, copy);
    __syncthreads();  // the tiles are in
    warp.score();
    warp.mix_values(a, tile * kKeys);
    __syncthreads();  // everyone has finished with them
  }
  warp.store(a);
}

void solve(const bf16* q, const bf16* k, const bf16* v, bf16* out, float* lse, int batch, int heads,
           int queries, int keys, int d, int causal) {
  Attention<bf16> all{q, k, v, out, lse, batch * heads, queries, keys, d, causal != 0};
  with_head_size(d, [&](auto size) { launch_mma<size>(attend<size>, all); });
}
