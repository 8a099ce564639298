// Stream-K: the blocks share out steps, not tiles. Rung 14 introduces it.
#pragma once

#include <algorithm>

#include "any_tile.cuh"
#include "device/card.cuh"

// Number all the steps, tile after tile. In a full wave each block takes one tile's steps. In the
// last wave, if it is not full, each takes the next `share` of them, wherever the tiles end.
struct Shares {
  static constexpr int kShortest = 3;  // less would be all start and finish

  Shares(int down, int across, int steps, int blocks)
      : across(across), tiles(down * across), steps(steps), blocks(blocks) {
    whole = tiles / blocks * blocks;
    share = std::max(kShortest, tiles_in((tiles - whole) * steps, blocks));
  }

  // Who takes a step of the last wave.
  [[nodiscard]] __device__ int block_of(int step) const { return (step - whole * steps) / share; }

  // From one piece to the next, the block or the tile goes up, so their sum is a place for each.
  [[nodiscard]] __device__ size_t place(int block, int tile) const { return block + tile - whole; }

  int across, tiles, steps, blocks;
  int whole, share;  // the tiles in full waves; a block's steps in the last
};

// A piece is a run of steps within one tile. If it is all of the tile it goes to c, and otherwise
// to its place in `pieces`.
template <class Tile>
__global__ void __launch_bounds__(Tile::kBlock, Tile::kResident)
    multiply_shares(Inputs in, float* c, float* pieces, Shares shares) {
  constexpr int kHeight = Tile::kHeight, kWidth = Tile::kWidth;
  for (int done = 0; done < shares.tiles; done += shares.blocks) {
    int length = done < shares.whole ? shares.steps : shares.share;
    int at = done * shares.steps + blockIdx.x * length;
    for (int end = min(at + length, shares.tiles * shares.steps); at < end;) {
      int number = at / shares.steps, first = at % shares.steps;
      int steps = min(shares.steps - first, end - at);
      Tile tile(number / shares.across * kHeight, number % shares.across * kWidth);
      tile.multiply(in, first * kDepth, min((first + steps) * kDepth, in.k));
      bool all = steps == shares.steps;
      float* to = all ? c : pieces + shares.place(blockIdx.x, number) * kHeight * kWidth;
      tile.patch.store(to, all ? in.m : kHeight, all ? in.n : kWidth, all ? tile.top : 0,
                       all ? tile.left : 0);
      at += steps;
      __syncthreads();  // everyone has left the stages, and all the copies into them have landed
    }
  }
}

// A thread for every four results of the last wave. It always adds in the same order.
template <class Tile>
__global__ void add_pieces(const float4* pieces, float* c, int m, int n, Shares shares) {
  int number = shares.whole + blockIdx.y, i = blockIdx.x * blockDim.x + threadIdx.x;
  int first = shares.block_of(number * shares.steps);
  int last = shares.block_of((number + 1) * shares.steps - 1);
  int row = number / shares.across * Tile::kHeight + 4 * i / Tile::kWidth;
  int col = number % shares.across * Tile::kWidth + 4 * i % Tile::kWidth;
  if (first == last || row >= m || col >= n) return;
  float4 sum{};
#pragma unroll 4
  for (int block = first; block <= last; ++block) {
    float4 piece = pieces[shares.place(block, number) * (Tile::kHeight * Tile::kWidth / 4) + i];
    sum = {sum.x + piece.x, sum.y + piece.y, sum.z + piece.z, sum.w + piece.w};
  }
  store_quad(sum, c, row, col, m, n);
}

// With as many blocks as tiles there is one full wave, and nothing is shared.
template <class Tile>
void launch_shares(const Inputs& in, float* c, int blocks) {
  constexpr int kArea = Tile::kHeight * Tile::kWidth, kBytes = Tile::kSharedBytes;
  const Shares shares(tiles_in(in.m, Tile::kHeight), tiles_in(in.n, Tile::kWidth),
                      tiles_in(in.k, kDepth), blocks);
  int rest = shares.tiles - shares.whole;
  static lab::Scratch<float4> scratch;
  float4* pieces = scratch.reserve(rest == 0 ? 0 : size_t(blocks + rest) * kArea / 4);
  cudaFuncSetAttribute(multiply_shares<Tile>, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  multiply_shares<Tile>
      <<<blocks, Tile::kBlock, kBytes>>>(in, c, reinterpret_cast<float*>(pieces), shares);
  if (rest > 0)
    add_pieces<Tile><<<dim3(kArea / 4 / 256, rest), 256>>>(pieces, c, in.m, in.n, shares);
}
