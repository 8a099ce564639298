// One thread's kRows x 8 results, laid out as in rung 8, for the rungs from 09 on.
#pragma once

#include "stage.cuh"

template <int kRows, int kHeight, int kWidth>
struct Patch {
  static constexpr int kCols = 8, kWarpsAcross = kWidth / (8 * kCols);
  static_assert(kHeight % (4 * kRows) == 0 && kWidth % (8 * kCols) == 0, "whole warps of patches");

  // What the thread needs of one column of a and one row of b.
  struct alignas(16) Operands {
    float a[kRows], b[kCols];
  };

  float sums[kRows][kCols] = {};  // first: see the end of the lesson's rung 12
  int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  int y = warp / kWarpsAcross * 4 * kRows + (lane / 16 * 2 + lane % 2) * 4;
  int x = warp % kWarpsAcross * 8 * kCols + lane / 2 % 8 * 4;

  __device__ void read(Operands& to, Stage<kHeight, kWidth>& stage, int j) const {
    for (int r = 0; r < kRows; r += 4) quad(to.a[r]) = quad(stage.a[j][y + 4 * r]);
    for (int s = 0; s < kCols; s += 4) quad(to.b[s]) = quad(stage.b[j][x + 8 * s]);
  }

  // In a zigzag, so that each product shares an operand with the one before it.
  __device__ void multiply(const Operands& operands) {
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      for (int i = 0; i < kCols; ++i) {
        int s = r % 2 == 0 ? i : kCols - 1 - i;
        sums[r][s] += operands.a[r] * operands.b[s];
      }
    }
  }

  __device__ void multiply_all(Stage<kHeight, kWidth>& stage) {
#pragma unroll
    for (int j = 0; j < kDepth; ++j) {
      Operands operands;
      read(operands, stage, j);
      multiply(operands);
    }
  }

  __device__ void store(float* c, int m, int n) const {
    store(c, m, n, blockIdx.y * kHeight, blockIdx.x * kWidth);
  }

  // The same, for the tile whose corner is (top, left).
  __device__ void store(float* c, int m, int n, unsigned top, unsigned left) const {
#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      int row = top + y + r / 4 * 16 + r % 4, col = left + x;
      for (int s = 0; s < kCols; s += 4) {
        // A wide store needs four adjacent registers. Adding 0 makes a copy to put in them, and
        // leaves the compiler free to keep the sums wherever the loop runs best.
        const float* sum = &sums[r][s];
        store_quad({sum[0] + 0, sum[1] + 0, sum[2] + 0, sum[3] + 0}, c, row, col + 8 * s, m, n);
      }
    }
  }
};
