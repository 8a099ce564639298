// The interaction as a framework runs it: a batched product, then a kernel that picks from it.
#pragma once

#include "model.cuh"

// A block for each sample.
__global__ void all_dots(const float* stacked, float* dots) {
  __shared__ float vectors[kVectors][kWidth + 1];
  stacked += blockIdx.x * size_t(kVectors) * kWidth;
  dots += blockIdx.x * size_t(kVectors) * kVectors;
  for (int i = threadIdx.x; i < kVectors * kWidth; i += kThreads)
    vectors[i / kWidth][i % kWidth] = stacked[i];
  __syncthreads();  // each product reads what other threads fetched
  for (int i = threadIdx.x; i < kVectors * kVectors; i += kThreads) {
    float sum = 0;
    for (int k = 0; k < kWidth; ++k) sum += vectors[i / kVectors][k] * vectors[i % kVectors][k];
    dots[i] = sum;
  }
}

__global__ void pick_features(const float* bottom, const float* dots, float* features,
                              size_t batch) {
  size_t i = element(), sample = i / kFeatures;
  if (sample >= batch) return;
  if (int feature = i % kFeatures; feature < kWidth) {
    features[i] = bottom[sample * kWidth + feature];
  } else {
    int2 pair = members_of(feature - kWidth);
    features[i] = dots[(sample * kVectors + pair.x) * kVectors + pair.y];
  }
}

inline void interact(const Activations& a, size_t batch) {
  all_dots<<<batch, kThreads>>>(a.stacked, a.dots);
  pick_features<<<blocks_for(batch * kFeatures), kThreads>>>(a.bottom, a.dots, a.features, batch);
}
