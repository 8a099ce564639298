// Causal attention straight from a GPT's projection, with no copy to bring each head together.
#pragma once

#include "register_tiles.cuh"

// A row of qkv is a token's q, k and v side by side, each `width` wide. A head is a range of
// columns there and in `joined`, so strides do the work of PyTorch's transposes.
template <int kD, int kQueries, int kKeys, int kRows>
__global__ void __launch_bounds__(8 * kQueries / kRows)
    attend_in_place(const float* qkv, float* joined, int tokens, int width) {
  int tiles = tiles_in(tokens, kQueries), heads = width / kD, all_heads = gridDim.x / tiles;
  int tile = tiles - 1 - blockIdx.x / all_heads;  // every head's longest tile goes first
  size_t first_row = size_t(blockIdx.x % all_heads / heads) * tokens;
  int column = blockIdx.x % heads * kD;
  const float* q = qkv + first_row * 3 * width + column;
  float* out = joined + first_row * width + column;
  Attention<float> a{q, q + width, q + 2 * width, out, nullptr, 1, tokens, tokens, kD, true};
  RegisterTiles<kD, kQueries, kKeys, kRows>().attend(a, tile * kQueries, 3 * width, width);
}

template <int kQueries = 64, int kKeys = 32, int kRows = 4>
void attend_heads(const float* qkv, float* joined, int batch, int tokens, int width, int heads) {
  with_head_size(width / heads, [&](auto size) {
    launch_tiles<RegisterTiles<size, kQueries, kKeys, kRows>>(
        attend_in_place<size, kQueries, kKeys, kRows>, batch * heads * tiles_in(tokens, kQueries),
        qkv, joined, tokens, width);
  });
}
