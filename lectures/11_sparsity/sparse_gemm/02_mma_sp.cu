// Let the tensor cores do the gather.
//
// mma.sp takes 16 x 16 kept values, their positions, and 32 rows of B, of which it picks the right
// half for each row. The rest is a pipelined dense product, as lecture 15 builds it: a block's tile
// is 128 x 128, and each of its four warps owns a quarter.
// Still slow: b is no smaller than it was, and all of it passes through registers.
// lab: needs sm_80, 75 KB shared
#include "device/mma.cuh"

using namespace lab;

constexpr int kTile = 128, kTileK = 64, kThreads = 128, kStages = 3;

// A tile whose 16-byte pieces are swizzled, so that ldmatrix finds eight rows in different banks.
template <int kColumns>
struct Tile {
  __device__ bf16* at(int row, int column) {
    return &elements[row * kColumns + (column ^ (row % 8 * kColumns / 64 * 8))];
  }
  // Starts to copy from `corner`, in a matrix that is `width` wide and has `rows` rows left.
  __device__ void fetch(const bf16* corner, size_t width, int rows) {
#pragma unroll
    for (int pass = 0; pass < kColumns / 8; ++pass) {
      const int i = 8 * (pass * kThreads + threadIdx.x), row = i / kColumns, column = i % kColumns;
      copy_async(at(row, column), row < rows ? &corner[row * width + column] : corner, row < rows);
    }
  }
  alignas(16) bf16 elements[kTile * kColumns];
};

struct Stage {
  Tile<kTileK / 2> values;
  Tile<kTileK> b;
  uint32_t metadata[kTile / 16][32];
};

// A warp's 64 x 64 sums, over one half of a stage's columns.
template <int kHalf>
__device__ void multiply(float (&sums)[4][8][4], Stage& stage, int top, int left, int lane) {
  uint32_t b[8][4];
#pragma unroll
  for (int j = 0; j < 8; ++j) {
    load_matrices(b[j], stage.b.at(left + 8 * j + lane % 8, 32 * kHalf + lane / 8 * 8));
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    uint32_t a[4];
    load_matrices(a, stage.values.at(top + 16 * i + lane % 16, 16 * kHalf + lane / 16 * 8));
    const uint32_t positions = stage.metadata[top / 16 + i][lane];
#pragma unroll
    for (int j = 0; j < 8; ++j) mma_sparse_16x8x32<kHalf>(sums[i][j], a, b[j], positions);
  }
}

__global__ void __launch_bounds__(kThreads) gemm(const bf16* values, const uint32_t* metadata,
                                                 const bf16* b, bf16* c, int m, int k, int n) {
  extern __shared__ Stage stages[];
  const int t = threadIdx.x, lane = t % 32, top = t / 64 * 64, left = t / 32 % 2 * 64;
  const int row = blockIdx.x * kTile, column = blockIdx.y * kTile, steps = k / kTileK;
  // Below the matrix the values are zeros, but their positions must still be valid: repeat a strip.
  const size_t strip = min(row / 16 + t / 8, m / 16 - 1);

  float sums[4][8][4] = {};
  for (int step = 1 - kStages; step < steps; ++step) {
    wait_for_copies<kStages - 2>();
    __syncthreads();  // everyone's part of this stage is in, and everyone has left the last one
    if (const int next = step + kStages - 1; next < steps) {
      Stage& stage = stages[next % kStages];
      stage.values.fetch(&values[(size_t(row) * k + next * kTileK) / 2], k / 2, m - row);
      stage.b.fetch(&b[size_t(column) * k + next * kTileK], k, n - column);
      if (t < 64) {
        copy_async(&stage.metadata[t / 8][t % 8 * 4],
                   &metadata[(strip * steps + next) * 32 + t % 8 * 4]);
      }
    }
    commit_copies();
    if (step < 0) continue;
    multiply<0>(sums, stages[step % kStages], top, left, lane);
    multiply<1>(sums, stages[step % kStages], top, left, lane);
  }

#pragma unroll
  for (int i = 0; i < 64; ++i) {  // eight rows by eight pairs
    const int y = row + top + i / 8 * 8 + lane / 4, x = column + left + i % 8 * 8 + lane % 4 * 2;
    const float* pair = &sums[i / 16][i % 8][i / 8 % 2 * 2];
    if (y < m && x < n) {
      *reinterpret_cast<uint32_t*>(&c[size_t(y) * n + x]) = pack_bf16(pair[0], pair[1]);
    }
  }
}

void solve(const bf16* values, const uint32_t* metadata, const bf16* b, bf16* c, int m, int k,
           int n) {
  constexpr int kBytes = kStages * sizeof(Stage);
  cudaFuncSetAttribute(gemm, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  const dim3 grid((m + kTile - 1) / kTile, (n + kTile - 1) / kTile);
  gemm<<<grid, kThreads, kBytes>>>(values, metadata, b, c, m, k, n);
}
