// Never wait for a load: ask for everything before it is needed.
//
// Asynchronous copies fill a ring of stages in shared memory, steps ahead of the arithmetic, and
// the operands of the next products are read while the present ones are multiplied. With the
// waiting gone, a few warps are enough, and each thread can afford 128 results.
//
// lab: needs sm_80
// lab: needs m <= 4194240
#include <cuda_pipeline.h>

#include "quads.cuh"

constexpr int kRows = 16, kCols = 8;  // of c, for each thread; lanes stand 4 down and 8 across
constexpr int kWarpsDown = 2, kWarpsAcross = 4;
constexpr int kDepth = 16, kStages = 3;
constexpr int kBlocksPerSm = 1;
constexpr int kThreads = 32 * kWarpsDown * kWarpsAcross;
constexpr int kHeight = 4 * kRows * kWarpsDown, kWidth = 8 * kCols * kWarpsAcross;
static_assert(kDepth % 8 == 0 && kHeight % (kThreads / 8) == 0, "a's tile divides among threads");
static_assert(kWidth % 128 == 0 && kDepth % (kThreads / 32) == 0, "and so does b's");

struct alignas(16) Stage {
  float a[kDepth][kHeight + 4];  // transposed, and each row starts 4 banks further on
  float b[kDepth][kWidth];
};

// Starts to copy a float, or writes 0 if it lies outside its matrix.
__device__ void copy_or_zero(float& to, const float* from, bool inside) {
  if (inside) {
    __pipeline_memcpy_async(&to, from, 4);
  } else {
    to = 0;
  }
}

// These two start to copy the tiles that begin at `start` along k. A copy cannot transpose, so a
// goes a float at a time: 8 lanes to a row, one sector.
template <bool kRagged>
__device__ void fetch_a(Stage& stage, const float* a, int m, int k, int start) {
  int t = threadIdx.x, top = blockIdx.y * kHeight;
  int y = t / 8, x = t % 8;
  a += size_t(top + y) * k + x + start;
#pragma unroll
  for (int r = 0; r < kHeight; r += kThreads / 8) {
    for (int j = 0; j < kDepth; j += 8) {
      bool inside = !kRagged || (top + y + r < m && start + x + j < k);
      copy_or_zero(stage.a[x + j][y + r], a + size_t(r) * k + j, inside);
    }
  }
}

template <bool kRagged>
__device__ void fetch_b(Stage& stage, const float* b, int k, int n, int start) {
  constexpr int kRun = kRagged ? 1 : 4;  // floats to a copy: a ragged row may not be aligned
  int t = threadIdx.x, left = blockIdx.x * kWidth;
  int y = t / 32, x = t % 32 * kRun;
  b += size_t(start + y) * n + left + x;
#pragma unroll
  for (int j = 0; j < kDepth; j += kThreads / 32) {
    for (int s = 0; s < kWidth; s += 32 * kRun) {
      float& to = stage.b[y + j][x + s];
      const float* from = b + size_t(j) * n + s;
      if (kRagged) copy_or_zero(to, from, start + y + j < k && left + x + s < n);
      if (!kRagged) __pipeline_memcpy_async(&to, from, 16);
    }
  }
}

// What one thread needs of one column of a and one row of b.
struct alignas(16) Operands {
  float a[kRows], b[kCols];

  __device__ void read(Stage& stage, int j, int y, int x) {
    for (int r = 0; r < kRows; r += 4) quad(a[r]) = quad(stage.a[j][y + 4 * r]);
    for (int s = 0; s < kCols; s += 4) quad(b[s]) = quad(stage.b[j][x + 8 * s]);
  }

  // In a zigzag, so that each product shares an operand with the one before it.
  __device__ void multiply_into(float (&sums)[kRows][kCols]) const {
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      for (int i = 0; i < kCols; ++i) {
        int s = r % 2 == 0 ? i : kCols - 1 - i;
        sums[r][s] += a[r] * b[s];
      }
    }
  }
};

template <bool kRagged>
__global__ void __launch_bounds__(kThreads, kBlocksPerSm)
    matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  extern __shared__ Stage stages[];
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  int y = warp / kWarpsAcross * 4 * kRows + (lane / 16 * 2 + lane % 2) * 4;
  int x = warp % kWarpsAcross * 8 * kCols + lane / 2 % 8 * 4;

  // Past the end, repeat a tile and save a branch.
  auto within = [=](int start) { return kRagged ? start : min(start, k - kDepth); };
  for (int i = 0; i < kStages - 1; ++i) {
    fetch_a<kRagged>(stages[i], a, m, k, within(i * kDepth));
    fetch_b<kRagged>(stages[i], b, k, n, within(i * kDepth));
    __pipeline_commit();
  }
  __pipeline_wait_prior(kStages - 2);  // this thread's share of the first stage has landed
  __syncthreads();                     // and so has everyone else's

  float sums[kRows][kCols] = {};
  Operands operands[2];
  operands[0].read(stages[0], 0, y, x);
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
      operands[(j + 1) % 2].read(stages[current], (j + 1) % kDepth, y, x);
      // Not all at once, nor just after the barrier, when no warp has other work to fill a gap.
      int ahead = within(start + (kStages - 1) * kDepth);
      if (j == 1) fetch_b<kRagged>(stages[spent], b, k, n, ahead);
      if (j == 2) fetch_a<kRagged>(stages[spent], a, m, k, ahead);
      if (j == 2) __pipeline_commit();
      operands[j % 2].multiply_into(sums);
    }
  }
  __pipeline_wait_prior(0);  // no copy may outlive the block

#pragma unroll
  for (int r = 0; r < kRows; ++r) {
    int row = blockIdx.y * kHeight + y + r / 4 * 16 + r % 4, col = blockIdx.x * kWidth + x;
    for (int s = 0; s < kCols; s += 4) {
      // A wide store needs four adjacent registers. Adding 0 makes a copy to put in them, and
      // leaves the compiler free to keep the sums wherever the loop runs best.
      const float* sum = &sums[r][s];
      store_quad({sum[0] + 0, sum[1] + 0, sum[2] + 0, sum[3] + 0}, c, row, col + 8 * s, m, n);
    }
  }
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  // Whole tiles get a kernel of their own, with no test for an edge in its loop.
  bool ragged = m % kHeight != 0 || n % kWidth != 0 || k % kDepth != 0;
  auto kernel = ragged ? matmul<true> : matmul<false>;
  int shared_bytes = kStages * sizeof(Stage);  // above 48 KB, a kernel has to ask
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  dim3 grid((n + kWidth - 1) / kWidth, (m + kHeight - 1) / kHeight);
  kernel<<<grid, kThreads, shared_bytes>>>(a, b, c, m, k, n);
}
