// The network as a framework would queue it: three tiled products and two ReLUs.
#pragma once

#include "../elementwise.cuh"
#include "../product.cuh"
#include "widths.cuh"

// `hidden` has room for kFirst + kSecond floats for each sample.
inline void five_launches(const float* x, const float* w1, const float* w2, const float* w3,
                          float* hidden, float* out, int batch, cudaStream_t stream) {
  const size_t in_first = size_t(batch) * kFirst, in_second = size_t(batch) * kSecond;
  float *first = hidden, *second = hidden + in_first;
  product(x, w1, first, batch, kIn, kFirst, Times{1}, stream);
  relu_in_place<<<blocks_for(in_first), kThreads, 0, stream>>>(first, in_first);
  product(first, w2, second, batch, kFirst, kSecond, Times{1}, stream);
  relu_in_place<<<blocks_for(in_second), kThreads, 0, stream>>>(second, in_second);
  product(second, w3, out, batch, kSecond, kOut, Times{1}, stream);
}
