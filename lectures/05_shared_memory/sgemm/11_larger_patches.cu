// Give each thread 128 results.
//
// Six shared loads now feed 128 multiply-adds. That takes about 200 registers, so one block fills
// an SM.
// Still slow: after each barrier every warp starts copies and waits for operands, and none
// multiplies.
//
// lab: needs sm_80
// lab: needs m <= 8388480
#include "patch.cuh"

constexpr int kRows = 16, kHeight = 128, kWidth = 256;

template <bool kRagged>
__global__ void __launch_bounds__(kThreads, 1)
    matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  extern __shared__ Stage<kHeight, kWidth> stages[];
  Patch<kRows, kHeight, kWidth> patch;
  int steps = (k + kDepth - 1) / kDepth;
  auto fetch = [&](int step) {
    if (step < steps) {
      stages[step % kStages].template fetch_a<kRagged>(a, m, k, step * kDepth);
      stages[step % kStages].template fetch_b<kRagged>(b, k, n, step * kDepth);
    }
    __pipeline_commit();  // even an empty group, since the waits count groups
  };

  for (int step = 0; step < kStages - 1; ++step) fetch(step);
  for (int step = 0; step < steps; ++step) {
    __pipeline_wait_prior(kStages - 2);  // this thread's share of the stage has landed
    __syncthreads();                     // so has everyone else's, and the last stage is free
    fetch(step + kStages - 1);
    patch.multiply_all(stages[step % kStages]);
  }
  patch.store(c, m, n);
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  bool ragged = m % kHeight != 0 || n % kWidth != 0 || k % kDepth != 0;
  auto kernel = ragged ? matmul<true> : matmul<false>;
  int shared_bytes = kStages * sizeof(Stage<kHeight, kWidth>);  // above 48 KB, a kernel has to ask
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  dim3 grid((n + kWidth - 1) / kWidth, (m + kHeight - 1) / kHeight);
  kernel<<<grid, kThreads, shared_bytes>>>(a, b, c, m, k, n);
}
