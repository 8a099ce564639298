// Always have operands in hand, even at a barrier.
//
// The next operands are read while the present ones are multiplied, so the barrier comes one turn
// before a step's end, and the copies start in the turns after it.
// Still slow: one odd row or column sends every tile down the ragged path.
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
  // Past the end, repeat a tile and save a branch.
  auto within = [=](int start) { return kRagged ? start : min(start, k - kDepth); };
  for (int i = 0; i < kStages - 1; ++i) {
    stages[i].template fetch_a<kRagged>(a, m, k, within(i * kDepth));
    stages[i].template fetch_b<kRagged>(b, k, n, within(i * kDepth));
    __pipeline_commit();
  }
  __pipeline_wait_prior(kStages - 2);  // this thread's share of the first stage has landed
  __syncthreads();                     // and so has everyone else's

  decltype(patch)::Operands operands[2];
  patch.read(operands[0], stages[0], 0);
  int current = 0, spent = kStages - 1;
  for (int start = 0; start < k; start += kDepth) {
#pragma unroll
    for (int j = 0; j < kDepth; ++j) {
      if (j == kDepth - 1) {
        __pipeline_wait_prior(kStages - 2);
        __syncthreads();  // the next stage is full, and nobody will read this one again
        spent = current;
        current = current == kStages - 1 ? 0 : current + 1;
      }
      patch.read(operands[(j + 1) % 2], stages[current], (j + 1) % kDepth);
      int ahead = within(start + (kStages - 1) * kDepth);
      if (j == 1) stages[spent].template fetch_b<kRagged>(b, k, n, ahead);
      if (j == 2) stages[spent].template fetch_a<kRagged>(a, m, k, ahead);
      if (j == 2) __pipeline_commit();
      patch.multiply(operands[j % 2]);
    }
  }
  __pipeline_wait_prior(0);  // no copy may outlive the block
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
