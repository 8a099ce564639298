// Attention as the formula reads: three kernels, with every score in global memory between them.
#pragma once

#include "attention.cuh"

// A block for each query; its threads share out the keys.
__global__ void score(Attention<float> all, float* scores) {
  Attention<float> a = all.head(blockIdx.x / all.queries);
  int query = blockIdx.x % a.queries;
  for (size_t key = threadIdx.x; key < a.keys_seen_by(query); key += blockDim.x) {
    float dot = 0;
    for (int c = 0; c < a.d; ++c) dot += a.q[size_t(query) * a.d + c] * a.k[key * a.d + c];
    scores[blockIdx.x * size_t(a.keys) + key] = dot * rsqrtf(a.d);
  }
}

// A warp for each query. Subtracting the largest score keeps exp() from overflowing.
__global__ void softmax(Attention<float> all, float* scores) {
  float* row = scores + blockIdx.x * size_t(all.keys);
  int seen = all.keys_seen_by(blockIdx.x % all.queries);
  float top = -INFINITY, total = 0;
  for (int key = threadIdx.x; key < seen; key += 32) top = fmaxf(top, row[key]);
  for (int flip = 16; flip >= 1; flip /= 2)
    top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, flip));
  for (int key = threadIdx.x; key < seen; key += 32) total += expf(row[key] - top);
  for (int flip = 16; flip >= 1; flip /= 2) total += __shfl_xor_sync(0xffffffff, total, flip);
  for (int key = threadIdx.x; key < seen; key += 32) row[key] = expf(row[key] - top) / total;
  if (threadIdx.x == 0) all.lse[blockIdx.x] = top + logf(total);
}

// A block for each query, and a thread for each column.
__global__ void mix_values(Attention<float> all, const float* weights) {
  Attention<float> a = all.head(blockIdx.x / all.queries);
  int query = blockIdx.x % a.queries;
  float sum = 0;
  for (size_t key = 0; key < a.keys_seen_by(query); ++key)
    sum += weights[blockIdx.x * size_t(a.keys) + key] * a.v[key * a.d + threadIdx.x];
  a.out[size_t(query) * a.d + threadIdx.x] = sum;
}
