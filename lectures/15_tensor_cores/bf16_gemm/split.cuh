// A cluster for each tile, whose blocks divide k among them. Rung 11 introduces it.
#pragma once

#include "any_tile.cuh"

// Adds up the sums of the warps that have the same number in each block of the cluster. They take
// turns to be the one that gets the total, and this returns whether the caller is it.
template <class Tile>
__device__ bool add_across_cluster(typename Tile::Shared& shared, typename Tile::Sums& sums) {
  using Letter = float4[Tile::kWidth / 8][32];  // one warp's sums
  const int splits = gridDim.x, rank = blockIdx.x, warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  const int owner = warp % splits;
  Letter* inbox = reinterpret_cast<Letter*>(shared.ring.stages) + (warp - owner);

  sync_cluster();  // every block has finished with its ring, which now holds the letters
  if (rank != owner) {
    Letter& letter = *static_cast<Letter*>(__cluster_map_shared_rank(&inbox[rank], owner));
#pragma unroll
    for (int j = 0; j < Tile::kWidth / 8; ++j) {
      letter[j][lane] = {sums[j][0], sums[j][1], sums[j][2], sums[j][3]};
    }
  }
  sync_cluster();  // they have all arrived
  if (rank != owner) return false;
#pragma unroll 1
  for (int from = 0; from < splits; ++from) {
    if (from == rank) continue;
#pragma unroll
    for (int j = 0; j < Tile::kWidth / 8; ++j) {
      const float4 more = inbox[from][j][lane];
      sums[j][0] += more.x, sums[j][1] += more.y, sums[j][2] += more.z, sums[j][3] += more.w;
    }
  }
  return true;
}

// Whether an Output takes every block's sums, and not their total.
template <class Out>
constexpr bool adds_later = false;

// Each block takes `length` of k. One more warp is its producer.
template <class Tile, class Out>
__global__ void __launch_bounds__(32 * Tile::kWarps + 32, 1)
    multiply_split(const __grid_constant__ Inputs in, const __grid_constant__ Out out, int k,
                   int length) {
  auto& shared = shared_storage<typename Tile::Shared>();
  const int row = blockIdx.y * Tile::kHeight, column = blockIdx.z * Tile::kWidth;
  const int begin = blockIdx.x * length, end = min(begin + length, k);
  if (threadIdx.x == 32) in.prefetch(), out.prefetch(row, column);
  shared.ring.init(Tile::kWarps);
  Cursor<Tile::kStages> at;

  if (const int role = warpgroup_index(); role < Tile::kConsumers) {
    typename Tile::Sums sums;
    Tile::consume(shared, at, role, sums, begin, end, [] {});
    // The cluster's barrier does not wait for threads that have left, as the producer soon has.
    if (!adds_later<Out> && gridDim.x > 1 && !add_across_cluster<Tile>(shared, sums)) return;
    out.store(sums, shared.outboxes[threadIdx.x / 32], row, column);
  } else if (threadIdx.x % 32 == 0) {
    Tile::produce(shared, at, in, out.top(row), out.left(column), begin, end);
  }
}

// The host's side, for at most kMostBlocks to a tile.
template <int kHeight, int kWidth, int kMostBlocks, class Out = Output>
struct Split {
  using Chosen = Tile<kHeight, kWidth>;
  static constexpr int kAdding = 2000, kBetweenBlocks = 2000;  // in cycles

  static ClusterLaunch shape(const Product& p, int splits) {
    const dim3 grid(splits, tiles_in(p.m, kHeight), tiles_in(p.n, kWidth));
    return {multiply_split<Chosen, Out>, grid, grid.x, 32 * Chosen::kWarps + 32,
            sizeof(typename Chosen::Shared)};
  }

  static int steps(const Product& p, int splits) { return tiles_in(tiles_in(p.k, kStep), splits); }

  static double cycles(const Product& p, int splits) {
    return Chosen::cycles(p, steps(p, splits), kBetweenBlocks) + (splits > 1 ? kAdding : 0);
  }

  // The most blocks to a tile with which all still run at once, if that saves any time. A cluster
  // must fit into one group of SMs, so only the runtime knows how many there is room for.
  static int splits(const Product& p) {
    const int tiles = Chosen::count(p);
    for (int most = std::min(multiprocessors() / tiles, kMostBlocks); most > 1; --most) {
      const int splits = tiles_in(steps(p, 1), steps(p, most));  // none is left without a step
      if (cycles(p, splits) >= cycles(p, 1)) break;
      int room = 0;
      check(cudaOccupancyMaxActiveClusters(&room, multiply_split<Chosen, Out>,
                                           shape(p, splits).config()));
      if (room >= tiles) return splits;
    }
    return 1;
  }

  static void launch(const Product& p) {
    const int count = splits(p);
    check(cudaLaunchKernelEx(shape(p, count).config(), multiply_split<Chosen, Out>,
                             Inputs(p, kHeight, kWidth), Out(p, kHeight, kWidth), p.k,
                             steps(p, count) * kStep));
  }

  static Plan plan(const Product& p) { return {cycles(p, splits(p)), launch}; }
};
