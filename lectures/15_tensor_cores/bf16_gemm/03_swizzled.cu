// Change the layout, and nothing else.
//
// Piece p of row r moves to place p ^ (r % 8). A row still fills all 32 banks, and now so does the
// same piece of eight rows, which is what ldmatrix reads. Unlike padding, it wastes no memory.
// Still slow: a block either loads or multiplies, never both at once.
// lab: needs sm_80
#include "warp_tile.cuh"

__global__ void __launch_bounds__(kThreads)
    gemm(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  __shared__ Stage stage;
  const int row = blockIdx.x * kTile, column = blockIdx.y * kTile;
  WarpTile mine;
  for (int i = 0; i < k; i += kTileK) {
    fill<Swizzled>(stage.a, a, m, k, row, i, CopyNow());
    fill<Swizzled>(stage.b, b, n, k, column, i, CopyNow());
    __syncthreads();  // the stage is whole
    mine.multiply<Swizzled>(stage);
    __syncthreads();  // everyone has read it, so it may be overwritten
  }
  mine.store(c, m, n, row, column);
}

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  gemm<<<grid_for(m, n), kThreads>>>(a, b, c, m, k, n);
}
