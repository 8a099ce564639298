// Use the instructions beneath WMMA, whose layouts are documented.
//
// One ldmatrix loads a 16 x 16 fragment, and mma.sync leaves each lane with sums whose places it
// knows. Both are in warp_tile.cuh, which is most of this rung.
// Still slow: the eight rows of an ldmatrix are 128 bytes apart, so all lie in the same four banks.
// lab: needs sm_80
#include "warp_tile.cuh"

__global__ void __launch_bounds__(kThreads)
    gemm(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  __shared__ Stage stage;
  const int row = blockIdx.x * kTile, column = blockIdx.y * kTile;
  WarpTile mine;
  for (int i = 0; i < k; i += kTileK) {
    fill<RowMajor>(stage.a, a, m, k, row, i, CopyNow());
    fill<RowMajor>(stage.b, b, n, k, column, i, CopyNow());
    __syncthreads();  // the stage is whole
    mine.multiply<RowMajor>(stage);
    __syncthreads();  // everyone has read it, so it may be overwritten
  }
  mine.store(c, m, n, row, column);
}

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  gemm<<<grid_for(m, n), kThreads>>>(a, b, c, m, k, n);
}
