// Let a warp multiply 16 x 16 matrices, through WMMA.
//
// A fragment is a small matrix spread over the warp's registers, in a layout that WMMA keeps to
// itself. Each warp here owns 16 x 64 of the block's 64 x 64 results.
// Still slow: five fragments are loaded for four multiplies. And since no lane knows which sums it
// holds, they go through shared memory to be rounded and kept within the edges.
// lab: needs sm_80
#include <mma.h>

#include "warp_tile.cuh"

using namespace nvcuda::wmma;

constexpr int kSide = 64;
static_assert(kSide == kTileK);

__global__ void gemm(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  __shared__ alignas(32) bf16 a_tile[kSide][kSide], b_tile[kSide][kSide];
  __shared__ alignas(32) float results[kSide][kSide];
  const int top = blockIdx.x * kSide, left = blockIdx.y * kSide, strip = threadIdx.x / 32 * 16;

  fragment<accumulator, 16, 16, 16, float> sums[4];
  for (auto& sum : sums) fill_fragment(sum, 0);
  for (int start = 0; start < k; start += kSide) {
    fill<RowMajor, kSide>(a_tile[0], a, m, k, top, start, CopyNow());
    fill<RowMajor, kSide>(b_tile[0], b, n, k, left, start, CopyNow());
    __syncthreads();  // the tiles are whole
    for (int step = 0; step < kSide; step += 16) {
      fragment<matrix_a, 16, 16, 16, bf16, row_major> a_part;
      fragment<matrix_b, 16, 16, 16, bf16, col_major> b_part;  // a row of b is a column here
      load_matrix_sync(a_part, &a_tile[strip][step], kSide);
      for (int j = 0; j < 4; ++j) {
        load_matrix_sync(b_part, &b_tile[16 * j][step], kSide);
        mma_sync(sums[j], a_part, b_part, sums[j]);
      }
    }
    __syncthreads();  // everyone has read them, so they may be overwritten
  }

  for (int j = 0; j < 4; ++j) {
    store_matrix_sync(&results[strip][16 * j], sums[j], kSide, mem_row_major);
  }
  __syncthreads();  // each thread now stores what other warps computed
  for (int i = threadIdx.x; i < kSide * kSide; i += kThreads) {
    const int row = top + i / kSide, column = left + i % kSide;
    if (row < m && column < n) c[size_t(row) * n + column] = bf16(results[i / kSide][i % kSide]);
  }
}

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  const dim3 grid((m + kSide - 1) / kSide, (n + kSide - 1) / kSide);
  gemm<<<grid, kThreads>>>(a, b, c, m, k, n);
}
