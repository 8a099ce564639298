// The two tables at the start of the model. A block has a token, and a thread eight of its columns.
#pragma once

#include "matrix.cuh"

namespace train {

__global__ void embed(Matrix x, const int* tokens, const float* token_table,
                      const float* position_table, int length) {
  const int row = blockIdx.x, p = threadIdx.x;
  const auto piece_of = [&](const float* table, size_t entry) {
    return reinterpret_cast<const Eight*>(table + entry * x.columns)[p];
  };
  Eight sum = piece_of(token_table, tokens[row]);
  const Eight position = piece_of(position_table, row % length);
  for (int j = 0; j < 8; ++j) sum[j] += position[j];
  x.piece(row, p) = pack(sum);
}

// Lecture 28's atomics, four floats at a time.
__global__ void embed_backward(Matrix dx, const int* tokens, float* d_token_table,
                               float* d_position_table, int length) {
  const int row = blockIdx.x, p = threadIdx.x;
  const Eight d = unpack(dx.piece(row, p));
  const auto add_to = [&](float* table, size_t entry) {
    float4* const to = reinterpret_cast<float4*>(table + entry * dx.columns) + 2 * p;
    atomicAdd(to, float4{d[0], d[1], d[2], d[3]});
    atomicAdd(to + 1, float4{d[4], d[5], d[6], d[7]});
  };
  add_to(d_token_table, tokens[row]);
  add_to(d_position_table, row % length);
}

}  // namespace train
