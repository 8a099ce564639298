// Let two blocks share one fetch.
//
// The blocks of a cluster run side by side, and can reach each other's shared memory. These two
// take tiles one above the other, which need the same rows of b. Each fetches half of them, and TMA
// delivers that half to both: a third less traffic from L2. The producer is in block_pair.cuh.
// Still slow: while the consumers store a tile, the tensor cores have nothing to do.
// lab: needs sm_90a
#include "block_pair.cuh"

__global__ void __cluster_dims__(kCluster, 1, 1) __launch_bounds__(kThreads, 1)
    gemm(const __grid_constant__ Maps maps, TileOrder pairs, int k) {
  auto& shared = shared_storage<Shared<kCluster>>();
  shared.ring.init(kConsumerWarps);
  if (const int role = warpgroup_index(); role < kConsumers) {
    grow_registers<232>();
    Cursor<kStages> at;
    for_each_tile<kCluster>(pairs, kTileM, kTileN, [&](int row, int column) {
      consume_tile(shared, at, maps, role, row, column, k);
    });
    wait_for_stores<0>();
  } else {
    shrink_registers<40>();
    if (threadIdx.x % kWarpgroup == 0) produce(shared.ring, maps, pairs, k);
  }
}

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  launch_pairs(gemm, a, b, c, m, k, n);
}
