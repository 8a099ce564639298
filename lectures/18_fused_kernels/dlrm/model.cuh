// DLRM's sizes, and the two MLPs, which every rung runs in the same way.
//
// The bottom MLP turns 13 numbers into one vector of 16, and 26 tables give a vector each. The dot
// products of all 351 pairs follow the bottom's vector into the top MLP, which gives a probability.
#pragma once

#include "../elementwise.cuh"
#include "../product.cuh"
#include "../scratch.cuh"

constexpr int kDense = 13, kTables = 26, kWidth = 16, kHidden = 64;
constexpr int kVectors = 1 + kTables, kPairs = kVectors * kTables / 2, kFeatures = kWidth + kPairs;

struct Relu {
  __device__ float operator()(float x) const { return fmaxf(x, 0); }
};

struct Sigmoid {
  __device__ float operator()(float x) const { return 1 / (1 + expf(-x)); }
};

// What the launches hand to each other. A rung uses only some.
struct Activations {
  explicit Activations(size_t batch) {
    hidden = scratch(batch * (kHidden + kWidth + kFeatures + (kTables + kVectors) * kWidth +
                              kVectors * kVectors));
    bottom = hidden + batch * kHidden;
    embedded = bottom + batch * kWidth;
    stacked = embedded + batch * kTables * kWidth;
    dots = stacked + batch * kVectors * kWidth;
    features = dots + batch * kVectors * kVectors;
  }
  float *hidden, *bottom, *embedded, *stacked, *dots, *features;
};

inline void bottom_mlp(const float* dense, const float* w1, const float* w2, const Activations& a,
                       int batch) {
  product(dense, w1, a.hidden, batch, kDense, kHidden, Relu{});
  product(a.hidden, w2, a.bottom, batch, kHidden, kWidth, Relu{});
}

inline void top_mlp(const float* w3, const float* w4, const Activations& a, float* out, int batch) {
  product(a.features, w3, a.hidden, batch, kFeatures, kHidden, Relu{});
  product(a.hidden, w4, out, batch, kHidden, 1, Sigmoid{});
}

// Pairs are numbered (1, 0), (2, 0), (2, 1), (3, 0), ... This gives the two vectors of one.
__device__ inline int2 members_of(int pair) {
  int high = __float2int_rn(sqrtf(2 * pair + 1));
  return {high, pair - high * (high - 1) / 2};
}
