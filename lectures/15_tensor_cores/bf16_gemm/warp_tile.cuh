// What the mma.sync rungs share. A block's tile is 128 x 128, and each of its four warps owns a
// quarter: 4 x 8 results of one instruction. The rungs differ in how a stage is laid out and
// filled.
#pragma once

#include "device/mma.cuh"

using namespace lab;

constexpr int kTile = 128, kWarpTile = 64, kTileK = 64;
constexpr int kThreads = 128;
constexpr int kPiece = 8;  // bf16 in 16 bytes: one vector load, and one row for ldmatrix

struct alignas(16) Stage {
  bf16 a[kTile * kTileK], b[kTile * kTileK];
};

// A layout says where element (row, column) of a tile is kept.
struct RowMajor {
  __device__ static int at(int row, int column) { return row * kTileK + column; }
};
struct Swizzled {
  __device__ static int at(int row, int column) { return row * kTileK + (column ^ (row % 8 * 8)); }
};

// Copies 16 bytes by way of registers, or writes zeros.
struct CopyNow {
  __device__ void operator()(bf16* to, const bf16* from, bool inside) const {
    *reinterpret_cast<uint4*>(to) = inside ? *reinterpret_cast<const uint4*>(from) : uint4{};
  }
};

// The block copies the tile whose corner is (top, left), from a matrix of `rows` x k.
template <class Layout, int kRows = kTile, class Copy>
__device__ void fill(bf16* tile, const bf16* matrix, int rows, int k, int top, int left,
                     Copy copy) {
  constexpr int kAcross = kTileK / kPiece, kDown = kThreads / kAcross;
  const int column = threadIdx.x % kAcross * kPiece;
#pragma unroll
  for (int pass = 0; pass < kRows / kDown; ++pass) {
    const int row = pass * kDown + threadIdx.x / kAcross;
    const bool inside = top + row < rows && left + column < k;
    copy(&tile[Layout::at(row, column)],
         inside ? &matrix[size_t(top + row) * k + left + column] : matrix, inside);
  }
}

struct WarpTile {
  template <class Layout>
  __device__ void multiply(const Stage& stage) {
#pragma unroll
    for (int step = 0; step < kTileK; step += 16) {
      // Each ldmatrix takes 16 x 16: rows 0-7, rows 8-15, then both again 8 columns further on.
      // For a that is one fragment. For b, whose rows are the product's columns, it is two.
      const int row = lane % 16, column = step + lane / 16 * kPiece;
      uint32_t a[4][4], b[4][4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        load_matrices(a[i], &stage.a[Layout::at(top + 16 * i + row, column)]);
        load_matrices(b[i], &stage.b[Layout::at(left + 16 * i + row, column)]);
      }
#pragma unroll
      for (int i = 0; i < 4; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j)
          mma_16x8x16(sums[i][j], a[i], b[j / 2][j % 2], b[j / 2][j % 2 + 2]);
      }
    }
  }

  // Knowing the layout, each lane stores its own pairs, with no trip through shared memory.
  __device__ void store(bf16* c, int m, int n, int block_row, int block_column) const {
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      const int row = block_row + top + 8 * i + lane / 4;
#pragma unroll
      for (int j = 0; j < 8; ++j) {
        const int column = block_column + left + 8 * j + lane % 4 * 2;
        const float* pair = &sums[i / 2][j][i % 2 * 2];
        if (row < m && column < n) {
          *reinterpret_cast<uint32_t*>(&c[size_t(row) * n + column]) = pack_bf16(pair[0], pair[1]);
        }
      }
    }
  }

  int lane = threadIdx.x % 32;
  int top = threadIdx.x / 64 * kWarpTile, left = threadIdx.x / 32 % 2 * kWarpTile;
  float sums[4][8][4] = {};
};

inline dim3 grid_for(int m, int n) {
  return dim3((m + kTile - 1) / kTile, (n + kTile - 1) / kTile);
}
