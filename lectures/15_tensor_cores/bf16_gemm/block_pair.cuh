// What the cluster rungs share: the producer of a pair of blocks, and the launch.
#pragma once

#include "warpgroup_tile.cuh"

constexpr int kThreads = (kConsumers + 1) * kWarpgroup;
constexpr int kCluster = 2, kShare = kTileN / kCluster;

// A block whose tile lies below the matrix still takes part: its partner needs its half of b.
__device__ inline void produce(Ring<Stage, kStages, kCluster>& ring, const Maps& maps,
                               TileOrder pairs, int k) {
  constexpr uint16_t kBoth = 0b11;
  const int share = cluster_rank() * kShare;
  Cursor<kStages> at;
  for_each_tile<kCluster>(pairs, kTileM, kTileN, [&](int row, int column) {
    for (int i = 0; i < k; i += kTileK, at.advance()) {
      Stage& stage = ring.claim(at);  // a whole stage is due, whoever sends it
      load_box(stage.a, maps.a, row, i, ring.full[at.slot]);
      multicast_box(&stage.b[share * kTileK], maps.b, column + share, i, ring.full[at.slot], kBoth);
    }
  });
  ring.drain(at);
}

template <class Kernel>
void launch_pairs(Kernel kernel, const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  constexpr int kBytes = sizeof(Shared<kCluster>), kBand = 8;
  allow_shared(kernel, kBytes);
  const TileOrder pairs{tiles_in(m, kCluster * kTileM), tiles_in(n, kTileN), kBand};
  const int blocks = persistent_blocks(pairs.count(), kCluster);
  kernel<<<blocks, kThreads, kBytes>>>(Maps(a, b, c, m, k, n, kShare), pairs, k);
}
