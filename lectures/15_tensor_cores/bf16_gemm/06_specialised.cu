// Give each warpgroup one job.
//
// A producer only asks for stages, as far ahead as the ring allows, and two consumers only
// multiply. They meet at each stage's own barriers, never all at once, so while one consumer waits
// the other keeps the tensor cores busy. The producer needs few registers, and gives the rest away.
// Still slow: one block fills an SM, so nothing hides its first loads or its last stores.
// lab: needs sm_90a
#include "warpgroup_tile.cuh"

constexpr int kThreads = (kConsumers + 1) * kWarpgroup;

__global__ void __launch_bounds__(kThreads, 1) gemm(const __grid_constant__ Maps maps, int k) {
  auto& shared = shared_storage<Shared<1>>();
  shared.ring.init(kConsumerWarps);
  const int row = blockIdx.x * kTileM, column = blockIdx.y * kTileN;
  Cursor<kStages> at;

  if (const int role = warpgroup_index(); role < kConsumers) {
    grow_registers<232>();
    consume_tile(shared, at, maps, role, row, column, k);
    wait_for_stores<0>();
  } else {
    shrink_registers<40>();
    if (threadIdx.x % kWarpgroup != 0) return;
    for (int i = 0; i < k; i += kTileK, at.advance()) {
      Stage& stage = shared.ring.claim(at);
      load_box(stage.a, maps.a, row, i, shared.ring.full[at.slot]);
      load_box(stage.b, maps.b, column, i, shared.ring.full[at.slot]);
    }
  }
}

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  allow_shared(gemm, sizeof(Shared<1>));
  const dim3 grid(tiles_in(m, kTileM), tiles_in(n, kTileN));
  gemm<<<grid, kThreads, sizeof(Shared<1>)>>>(Maps(a, b, c, m, k, n), k);
}
