// A product with its operands swapped gives the transpose of c. Rung 12 introduces it.
#pragma once

#include "split.cuh"

inline Product swapped(const Product& p) { return {p.b, p.a, p.c, p.n, p.k, p.m}; }

// An Output that turns the swapped product's m x n results back. They are few, so each is stored by
// itself; and its tiles stay where they are.
struct Transposed {
  Transposed(const Product& p, int /*height*/, int /*width*/) : c(p.c), m(p.m), n(p.n) {}

  __device__ static int top(int row) { return row; }
  __device__ static int left(int column) { return column; }
  __device__ static void prefetch(int /*row*/, int /*column*/) {}

  template <int kTiles>
  __device__ void store(const float (&sums)[kTiles][4], Outbox& /*unused*/, int row,
                        int column) const {
    const int warp = threadIdx.x / 32, g = threadIdx.x % 32 / 4, t = threadIdx.x % 4 * 2;
#pragma unroll
    for (int i = 0; i < 4 * kTiles; ++i) {
      const int y = row + 16 * warp + g + i / 2 % 2 * 8, x = column + i / 4 * 8 + t + i % 2;
      if (y < m && x < n) c[size_t(x) * m + y] = __float2bfloat16(sums[i / 4][i % 4]);
    }
  }

  bf16* c;
  int m, n;
};
