// Load two stages ahead of the one being multiplied.
//
// cp.async copies from global to shared memory in the background, and holds no register meanwhile.
// With a ring of three stages, one barrier in each step is enough.
// Still slow: every thread computes addresses and loads fragments, between the multiplies.
// lab: needs sm_80, 96 KB shared
#include "warp_tile.cuh"

constexpr int kStages = 3;

__global__ void __launch_bounds__(kThreads)
    gemm(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  extern __shared__ Stage stages[];
  const int row = blockIdx.x * kTile, column = blockIdx.y * kTile;
  const int steps = (k + kTileK - 1) / kTileK;
  const auto start_loading = [&](int step) {
    const auto copy = [](bf16* to, const bf16* from, bool inside) { copy_async(to, from, inside); };
    if (step < steps) {
      fill<Swizzled>(stages[step % kStages].a, a, m, k, row, step * kTileK, copy);
      fill<Swizzled>(stages[step % kStages].b, b, n, k, column, step * kTileK, copy);
    }
    commit_copies();  // even an empty group, so that the count below stays true
  };

  WarpTile mine;
  for (int step = 0; step < kStages - 1; ++step) start_loading(step);
  for (int step = 0; step < steps; ++step) {
    wait_for_copies<kStages - 2>();
    __syncthreads();  // everyone's part of this stage is in, and everyone has left the last one
    start_loading(step + kStages - 1);
    mine.multiply<Swizzled>(stages[step % kStages]);
  }
  mine.store(c, m, n, row, column);
}

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  constexpr int kBytes = kStages * sizeof(Stage);
  cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  gemm<<<grid_for(m, n), kThreads, kBytes>>>(a, b, c, m, k, n);
}
