// Start one block on each SM, and let it take tile after tile.
//
// The ring never runs dry: while the consumers store one tile, the producer is loading the next.
// And the order of the tiles is now ours to choose, so neighbours in time share their inputs in L2.
// Still slow: every block fetches its own copy of a tile of b that its neighbour also needs.
// lab: needs sm_90a
#include "warpgroup_tile.cuh"

constexpr int kThreads = (kConsumers + 1) * kWarpgroup;
constexpr int kBand = 16;  // tile rows: an H100's blocks then cover about 2,048 x 2,048 at a time

__global__ void __launch_bounds__(kThreads, 1)
    gemm(const __grid_constant__ Maps maps, TileOrder tiles, int k) {
  auto& shared = shared_storage<Shared<1>>();
  shared.ring.init(kConsumerWarps);
  Cursor<kStages> at;  // runs on from one tile into the next

  if (const int role = warpgroup_index(); role < kConsumers) {
    grow_registers<232>();
    for_each_tile<1>(tiles, kTileM, kTileN, [&](int row, int column) {
      consume_tile(shared, at, maps, role, row, column, k);
    });
    wait_for_stores<0>();
  } else {
    shrink_registers<40>();
    if (threadIdx.x % kWarpgroup != 0) return;
    for_each_tile<1>(tiles, kTileM, kTileN, [&](int row, int column) {
      for (int i = 0; i < k; i += kTileK, at.advance()) {
        Stage& stage = shared.ring.claim(at);
        load_box(stage.a, maps.a, row, i, shared.ring.full[at.slot]);
        load_box(stage.b, maps.b, column, i, shared.ring.full[at.slot]);
      }
    });
  }
}

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  allow_shared(gemm, sizeof(Shared<1>));
  const TileOrder tiles{tiles_in(m, kTileM), tiles_in(n, kTileN), kBand};
  const int blocks = persistent_blocks(tiles.count());
  gemm<<<blocks, kThreads, sizeof(Shared<1>)>>>(Maps(a, b, c, m, k, n), tiles, k);
}
