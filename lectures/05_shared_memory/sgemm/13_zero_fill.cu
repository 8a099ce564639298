// Let the copies deal with the edges.
//
// One odd row sent all of rung 12's tiles down its ragged path, where each copy has a branch. But
// cp.async can be told to write zeros instead, and rows of b that are not aligned can be copied
// once to where they are. So one kernel does every size. Its loop is in any_tile.cuh.
// Still slow: tiles run in waves, and the last wave may leave most of the SMs idle.
//
// lab: needs sm_80
// lab: needs m <= 8388480
#include "any_tile.cuh"

__global__ void __launch_bounds__(LargeTile::kBlock, 1) matmul(Inputs in, float* c) {
  LargeTile tile(blockIdx.y * LargeTile::kHeight, blockIdx.x * LargeTile::kWidth);
  tile.multiply(in, 0, in.k);
  tile.patch.store(c, in.m, in.n);
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  int shared_bytes = LargeTile::kSharedBytes;
  cudaFuncSetAttribute(matmul, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  dim3 grid(tiles_in(n, LargeTile::kWidth), tiles_in(m, LargeTile::kHeight));
  matmul<<<grid, LargeTile::kBlock, shared_bytes>>>(Inputs(a, b, m, k, n), c);
}
