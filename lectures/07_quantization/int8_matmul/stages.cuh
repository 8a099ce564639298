// The stages that the rungs share: quantise before the product, and rescale after it.
#pragma once

#include <cstdint>

// Memory of one type that is kept between calls, and grows when it must.
template <class T>
T* scratch(size_t count) {
  static struct {
    T* data;
    size_t count;
  } kept{};
  if (kept.count < count) {
    cudaFree(kept.data);
    kept.count = cudaMalloc(&kept.data, count * sizeof(T)) == cudaSuccess ? count : 0;
  }
  return kept.data;
}

// A warp for each token: find its largest magnitude, and map that to 127.
__global__ void quantise_rows(const float* x, int8_t* codes, float* scales, int k) {
  const size_t row = blockIdx.x * size_t(k);
  float largest = 0;
  for (int j = threadIdx.x; j < k; j += 32) largest = fmaxf(largest, fabsf(x[row + j]));
  for (int flip = 16; flip >= 1; flip /= 2) {
    largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, flip));
  }
  const float scale = largest / 127;
  if (threadIdx.x == 0) scales[blockIdx.x] = scale;
  for (int j = threadIdx.x; j < k; j += 32) {
    codes[row + j] = scale > 0 ? int8_t(rintf(x[row + j] / scale)) : int8_t(0);
  }
}

struct Quantised {
  Quantised(const float* x, int m, int k)
      : codes(scratch<int8_t>(size_t(m) * k)), scales(scratch<float>(m)) {
    quantise_rows<<<m, 32>>>(x, codes, scales, k);
  }
  int8_t* codes;
  float* scales;
};

// A block for each token.
__global__ void rescale(const int* sums, const float* x_scales, const float* w_scales, float* y,
                        int n) {
  const size_t row = blockIdx.x * size_t(n);
  for (int j = threadIdx.x; j < n; j += blockDim.x) {
    y[row + j] = float(sums[row + j]) * x_scales[blockIdx.x] * w_scales[j];
  }
}
