// The producer's and the consumers' loops for a tile of any size, and what one step of it costs.
// Rung 10 introduces it.
#pragma once

#include "device/card.cuh"
#include "device/wgmma_widths.cuh"
#include "product.cuh"

constexpr int kStep = kBoxColumns;

// A consumer warpgroup for each 64 rows. With kBlocks = 2, a pair shares its rows of b.
template <int kRows, int kColumns, int kBlocks = 1>
struct Tile {
  static constexpr int kHeight = kRows, kWidth = kColumns, kCluster = kBlocks;
  static constexpr int kConsumers = kHeight / 64, kWarps = 4 * kConsumers;

  struct Stage {
    bf16 a[kHeight * kStep], b[kWidth * kStep];
  };
  static constexpr int kRoom = 226 * 1024 - kWarps * sizeof(Outbox);
  static constexpr int kStages = std::min<int>(kRoom / sizeof(Stage), kWidth < 64 ? 16 : 8);

  struct Shared {
    Ring<Stage, kStages, kCluster> ring;
    Outbox outboxes[kWarps];
  };
  using Sums = float[kWidth / 8][4];

  static int count(const Product& p) {
    return tiles_in(p.m, kCluster * kHeight) * kCluster * tiles_in(p.n, kWidth);
  }

  // A step takes as long as the slowest of three things. The tensor cores do 2,048 multiply-adds in
  // a cycle; the other figures are fitted to timings, and shapes.md says which.
  static double step_cycles(const Product& p) {
    const int zeros = std::max(kHeight - p.m, 0) + std::max(kWidth - p.n, 0);
    const double multiplying = kHeight * kWidth * kStep / 2048.0 + 64;
    const double landing = 2 * (kHeight + kWidth - zeros) + 6 * zeros;
    const double fetching = p.k % 16 == 0 ? 0 : 4.5 * (kHeight + kWidth / double{kCluster});
    return std::max({multiplying, landing, fetching});
  }

  // The busiest SM has a tile in every wave.
  static double cycles(const Product& p, int steps, int between_tiles) {
    const int waves = tiles_in(count(p), multiprocessors());
    return step_cycles(p) * steps * waves + between_tiles * (waves - 1.0);
  }

  // One thread loads the steps from `begin` up to `end` along k.
  __device__ static void produce(Shared& shared, Cursor<kStages>& at, const Inputs& in, int row,
                                 int column, int begin, int end) {
#pragma unroll 1
    for (int i = begin; i < end; i += kStep, at.advance()) {
      Stage& stage = shared.ring.claim(at);
      Mbarrier& full = shared.ring.full[at.slot];
      load_box(stage.a, in.a, row, i, full);
      if constexpr (kCluster == 1) {
        load_box(stage.b, in.b, column, i, full);
      } else {
        const int share = cluster_rank() * kWidth / 2;
        multicast_box(&stage.b[share * kStep], in.b, column + share, i, full, 0b11);
      }
    }
  }

  // A warpgroup multiplies them, and calls meanwhile() in each. A small tile's step is over so soon
  // that the next must be under way before the wait, which its longer ring can afford.
  template <class Work>
  __device__ static void consume(Shared& shared, Cursor<kStages>& at, int consumer, Sums& sums,
                                 int begin, int end, Work meanwhile) {
    constexpr int kAhead = kStages > 4 ? 1 : 0;
    Cursor<kStages> before = at;
    define_registers(sums);
    int i = begin;
#pragma unroll 1
    do {  // there is always a step; unless it can see that, CUDA 12 waits for each wgmma
      const Stage& stage = shared.ring.await(at);
      const Descriptor a = k_major(&stage.a[consumer * 64 * kStep]), b = k_major(stage.b);
      wgmma_begin(sums);
#pragma unroll
      for (int j = 0; j < kStep; j += 16) wgmma_any_width(sums, a + j, b + j, i > begin || j > 0);
      wgmma_commit();
      meanwhile();
      wgmma_wait<kAhead>();
      if (kAhead == 0 || i > begin) shared.ring.release(kAhead == 0 ? at : before);
      before = at;
      at.advance();
    } while ((i += kStep) < end);
    wgmma_wait<0>(sums);
    if (kAhead == 1) shared.ring.release(before);
  }
};

// A launch whose clusters, which lie along x, have a size that is known only at run time.
class ClusterLaunch {
 public:
  template <class Kernel>
  ClusterLaunch(Kernel kernel, dim3 grid, unsigned cluster, int threads, int shared_bytes) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    size_.id = cudaLaunchAttributeClusterDimension;
    size_.val.clusterDim = {cluster, 1, 1};
    config_.gridDim = grid, config_.blockDim = threads, config_.dynamicSmemBytes = shared_bytes;
    config_.attrs = &size_, config_.numAttrs = cluster > 1 ? 1 : 0;
  }
  ClusterLaunch(const ClusterLaunch&) = delete;
  ClusterLaunch& operator=(const ClusterLaunch&) = delete;

  [[nodiscard]] const cudaLaunchConfig_t* config() const { return &config_; }

 private:
  cudaLaunchAttribute size_{};
  cudaLaunchConfig_t config_{};
};
