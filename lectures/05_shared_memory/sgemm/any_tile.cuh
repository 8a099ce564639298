// Rung 12's loop for a tile of any size, anywhere in any matrix, and over any part of k. Rung 13
// introduces it.
#pragma once

#include "device/scratch.cuh"
#include "patch.cuh"

__host__ __device__ inline int tiles_in(int length, int tile) { return (length + tile - 1) / tile; }

// One instruction either way: it starts to copy kFloats floats, or reads nothing and writes zeros.
template <int kFloats>
__device__ void copy_or_fill(float* to, const float* from, bool inside) {
#define COPY(kind, bytes)                                                         \
  asm volatile("{ .reg .pred outside; setp.eq.b32 outside, %2, 0; cp.async." kind \
               ".shared.global [%0], [%1], " bytes ", outside; }" ::"r"(address), \
               "l"(from), "r"(int(inside))                                        \
               : "memory")
  const auto address = unsigned(__cvta_generic_to_shared(to));
  if constexpr (kFloats == 4) {
    COPY("cg", "16");  // past L1
  } else {
    COPY("ca", "4");  // through L1, the only way for so few bytes
  }
#undef COPY
}

static __global__ void pad_rows(const float* from, float* to, int rows, int cols, int pitch) {
  size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  int row = int(i / (pitch / 4)), col = int(i % (pitch / 4) * 4);
  if (row < rows) quad(to[4 * i]) = load_quad(from, row, col, rows, cols);
}

// The inputs, with b's rows `pitch` floats apart. If they do not start on multiples of 16 bytes, b
// is first copied to where they do, unless the tile takes it a float at a time.
struct Inputs {
  Inputs(const float* a, const float* b, int m, int k, int n, int floats = 4)
      : a(a), b(b), m(m), k(k), n(n), pitch(tiles_in(n, floats) * floats) {
    if (pitch == n) return;
    static lab::Scratch<float> scratch;
    size_t count = size_t(k) * pitch;
    float* padded = scratch.reserve(count);
    pad_rows<<<(count / 4 + 255) / 256, 256>>>(b, padded, k, n, pitch);
    this->b = padded;
  }
  const float *a, *b;
  int m, k, n, pitch;
};

// One thread's copies into a tile of kHeight x kWidth, step after step from `begin` up to `end`
// along k. Whatever can be is worked out once, since each instruction takes a multiply-add's turn.
template <int kHeight, int kWidth, int kBlock, int kFloats>  // of b, in one copy
struct Copies {
  static constexpr int kDown = kBlock / 8, kAcross = kBlock / kDepth;

  int a_y = threadIdx.x / 8, a_x = threadIdx.x % 8;
  int b_y = threadIdx.x / kAcross, b_x = threadIdx.x % kAcross * kFloats;
  const float *a[kHeight / kDown], *b;
  int a_left, b_left, b_cols, b_step;

  // A row below a's last reads that one again. Its results are never stored.
  __device__ Copies(const Inputs& in, int top, int left, int begin, int end)
      : b(in.b + size_t(begin + b_y) * in.pitch + left + b_x),
        a_left(end - begin - a_x),
        b_left(end - begin - b_y),
        b_cols(in.pitch - left - b_x),
        b_step(kDepth * in.pitch) {
    for (int r = 0; r < kHeight / kDown; ++r) {
      a[r] = in.a + size_t(min(top + a_y + r * kDown, in.m - 1)) * in.k + begin + a_x;
    }
  }

  __device__ void fetch_a(Stage<kHeight, kWidth>& stage) {
#pragma unroll
    for (int r = 0; r < kHeight / kDown; ++r) {
      for (int j = 0; j < kDepth; j += 8) {
        copy_or_fill<1>(&stage.a[a_x + j][a_y + r * kDown], a[r] + j, j < a_left);
      }
      a[r] += kDepth;
    }
    a_left -= kDepth;
  }

  __device__ void fetch_b(Stage<kHeight, kWidth>& stage) {
#pragma unroll
    for (int s = 0; s < kWidth; s += kFloats * kAcross) {
      copy_or_fill<kFloats>(&stage.b[b_y][b_x + s], b + s, b_left > 0 && s < b_cols);
    }
    b += b_step;
    b_left -= kDepth;
  }
};

template <int kPatchRows, int kTileHeight, int kTileWidth, int kBlocksOnSm, int kFloats = 4>
struct Tile {
  static constexpr int kHeight = kTileHeight, kWidth = kTileWidth, kResident = kBlocksOnSm;
  static constexpr int kBlock = kHeight * kWidth / (kPatchRows * 8);
  static constexpr int kSharedBytes = kStages * sizeof(Stage<kHeight, kWidth>);

  Patch<kPatchRows, kHeight, kWidth> patch;
  int top, left;

  __device__ Tile(int top, int left) : top(top), left(left) {}

  // Adds to the patch the products from `begin` up to `end` along k.
  __device__ void multiply(const Inputs& in, int begin, int end) {
    extern __shared__ float4 shared_quads[];
    auto* stages = reinterpret_cast<Stage<kHeight, kWidth>*>(shared_quads);
    Copies<kHeight, kWidth, kBlock, kFloats> copies(in, top, left, begin, end);
    for (int i = 0; i < kStages - 1; ++i) {
      copies.fetch_a(stages[i]);
      copies.fetch_b(stages[i]);
      __pipeline_commit();
    }
    __pipeline_wait_prior(kStages - 2);  // this thread's share of the first stage has landed
    __syncthreads();                     // and so has everyone else's

    typename decltype(patch)::Operands operands[2];
    patch.read(operands[0], stages[0], 0);
    int current = 0, spent = kStages - 1;
    for (int start = begin; start < end; start += kDepth) {
#pragma unroll
      for (int j = 0; j < kDepth; ++j) {
        if (j == kDepth - 1) {
          __pipeline_wait_prior(kStages - 2);
          __syncthreads();  // the next stage is full, and nobody will read this one again
          spent = current;
          current = current == kStages - 1 ? 0 : current + 1;
        }
        patch.read(operands[(j + 1) % 2], stages[current], (j + 1) % kDepth);
        if (j == 3) copies.fetch_b(stages[spent]);  // the turns that ran best: see shapes.md
        if (j == 10) copies.fetch_a(stages[spent]);
        if (j == 10) __pipeline_commit();
        patch.multiply(operands[j % 2]);
      }
    }
    __pipeline_wait_prior(0);  // no copy may outlive the call
  }
};

using LargeTile = Tile<16, 128, 256, 1>;
using SmallTile = Tile<8, 64, 128, 3>;
using LooseTile = Tile<8, 64, 128, 3, 1>;  // for a b that is not padded
