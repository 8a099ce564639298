// Rung 9's persistent kernel, for a tile of any size. Rung 10 introduces it.
#pragma once

#include "any_tile.cuh"

template <class Tile>
__global__ void __launch_bounds__((Tile::kConsumers + 1) * kWarpgroup, 1)
    multiply_waves(const __grid_constant__ Inputs in, const __grid_constant__ Output out,
                   TileOrder order, int m, int k) {
  constexpr int kHeight = Tile::kHeight, kWidth = Tile::kWidth, kCluster = Tile::kCluster;
  auto& shared = shared_storage<typename Tile::Shared>();
  if (threadIdx.x == 32) in.prefetch();
  shared.ring.init(Tile::kWarps);
  Cursor<Tile::kStages> at;

  if (const int role = warpgroup_index(); role < Tile::kConsumers) {
    if constexpr (Tile::kConsumers == 2) grow_registers<232>();
    const int warp = threadIdx.x / 32;
    ParcelOf<kWidth> last_tile(shared.outboxes[warp], out.map(0, 0));
    for_each_tile<kCluster>(order, kHeight, kWidth, [&](int row, int column) {
      if (threadIdx.x == 0) out.prefetch(row, column);
      typename Tile::Sums sums;
      Tile::consume(shared, at, role, sums, 0, k, [&] { last_tile.send_some(); });
      last_tile.send_rest();
      if (kCluster > 1 && row >= m) return;  // it was only there to fetch for its partner
      last_tile.readdress(out.map(row, column));
      last_tile.pack(sums, out.top(row) + 16 * warp, out.left(column));
    });
    last_tile.send_rest();
    wait_for_stores<0>();
  } else {
    if constexpr (Tile::kConsumers == 2) shrink_registers<40>();
    if (threadIdx.x % kWarpgroup != 0) return;
    for_each_tile<kCluster>(order, kHeight, kWidth, [&](int row, int column) {
      Tile::produce(shared, at, in, out.top(row), out.left(column), 0, k);
    });
    if constexpr (kCluster > 1) shared.ring.drain(at);
  }
}

// The host's side.
template <int kHeight, int kWidth, int kCluster = 1>
struct Waves {
  using Chosen = Tile<kHeight, kWidth, kCluster>;
  static constexpr int kBetweenTiles = 500, kStartingPairs = 500;  // in cycles

  static void launch(const Product& p) {
    const TileOrder order{tiles_in(p.m, kCluster * kHeight), tiles_in(p.n, kWidth), 16 / kCluster};
    const ClusterLaunch shape(multiply_waves<Chosen>, persistent_blocks(order.count(), kCluster),
                              kCluster, (Chosen::kConsumers + 1) * kWarpgroup,
                              sizeof(typename Chosen::Shared));
    check(cudaLaunchKernelEx(shape.config(), multiply_waves<Chosen>,
                             Inputs(p, kHeight, kWidth / kCluster), Output(p, kHeight, kWidth),
                             order, p.m, p.k));
  }

  static Plan plan(const Product& p) {
    const double cycles = Chosen::cycles(p, tiles_in(p.k, kStep), kBetweenTiles);
    return {cycles + (kCluster > 1 ? kStartingPairs : 0), launch};
  }
};
