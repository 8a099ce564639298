// Store one tile while multiplying the next.
//
// wgmma runs in the background, and so far its threads have only waited for it. Rounded to bf16, a
// finished tile fits in 64 more registers. So park it there, start the next tile at once, and send
// a quarter of the old one during each of the first four steps.
// Still slow: a small or thin c has too few of these tiles for all the SMs.
// lab: needs sm_90a
#include "block_pair.cuh"

__device__ void consume(Shared<kCluster>& shared, const Maps& maps, TileOrder pairs, int k,
                        int consumer) {
  const int warp = threadIdx.x / 32;
  Parcel last_tile(shared.outboxes[warp], maps.c);
  Cursor<kStages> at;
  for_each_tile<kCluster>(pairs, kTileM, kTileN, [&](int row, int column) {
    Sums sums;
    define_registers(sums);
    for (int i = 0; i < k; i += kTileK, at.advance()) {
      start_multiplying(sums, shared.ring.await(at), consumer, i == 0);
      last_tile.send_some();
      wgmma_wait<0>(sums);
      shared.ring.release(at);
    }
    last_tile.send_rest();  // nothing, unless k is less than four steps
    last_tile.pack(sums, row + 16 * warp, column);
  });
  last_tile.send_rest();
  wait_for_stores<0>();
}

__global__ void __cluster_dims__(kCluster, 1, 1) __launch_bounds__(kThreads, 1)
    gemm(const __grid_constant__ Maps maps, TileOrder pairs, int k) {
  auto& shared = shared_storage<Shared<kCluster>>();
  shared.ring.init(kConsumerWarps);
  if (const int role = warpgroup_index(); role < kConsumers) {
    grow_registers<232>();
    consume(shared, maps, pairs, k, role);
  } else {
    shrink_registers<40>();
    if (threadIdx.x % kWarpgroup == 0) produce(shared.ring, maps, pairs, k);
  }
}

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  launch_pairs(gemm, a, b, c, m, k, n);
}
