// A matrix times a vector, with the layer norm before it and whatever comes after it.
#pragma once

#include "basics/lanes.cuh"
#include "basics/model.cuh"
#include "device/card.cuh"

enum class Then { Store, Gelu, Add };

// kLanes lanes share a row. They ask for its weights first, and only then wait for the vector.
template <bool kNormed, int kLanes>
struct ProductStep {
  static constexpr int kThreads = 256, kRows = kThreads / kLanes;
  static constexpr int kAhead = 12;  // pieces that a lane has in flight
  static constexpr int kMostPieces = (kNormed ? 1 : 4) * kMostWidth / 8;

  [[nodiscard]] int blocks() const {
    return min((linear.outputs - 1) / kRows + 1, 4 * lab::multiprocessors());
  }

  template <class Wait>
  __device__ void run(Wait wait_for_input) const {
    __shared__ Eight x[kMostPieces];
    const int pieces = linear.inputs / 8, lane = threadIdx.x % kLanes;
    for (int top = blockIdx.x * kRows; top < linear.outputs; top += gridDim.x * kRows) {
      const int own = top + threadIdx.x / kLanes, row = min(own, linear.outputs - 1);
      const uint4* weights = reinterpret_cast<const uint4*>(linear.weights) + size_t(row) * pieces;
      const bf16 bias = linear.bias != nullptr ? linear.bias[row] : bf16{};
      const bool stores = lane == 0 && own == row;
      float sum = 0, before = 0;
      for (int left = 0; left < pieces; left += kAhead * kLanes) {
        uint4 loaded[kAhead];
        for (int i = 0, p = left + lane; i < kAhead; ++i, p += kLanes)
          loaded[i] = p < pieces ? weights[p] : uint4{};
        if (top == blockIdx.x * kRows && left == 0) load_vector(x, wait_for_input);
        if (stores && then == Then::Add) before = out[row];
        for (int i = 0, p = left + lane; i < kAhead && p < pieces; ++i, p += kLanes)
          sum += dot(lab::unpack(loaded[i]), x[p]);
      }
      sum = sum_of_lanes<kLanes>(sum) + float(bias);
      if (stores) out[row] = then == Then::Gelu ? gelu(sum) : before + sum;
    }
  }

  template <class Wait>
  __device__ void load_vector(Eight* x, Wait wait_for_input) const {
    const int pieces = linear.inputs / 8, t = threadIdx.x;
    if constexpr (kNormed) {
      static_assert(kMostPieces <= kThreads, "a thread takes one piece");
      const uint4 gain = t < pieces ? reinterpret_cast<const uint4*>(norm.gain)[t] : uint4{};
      const uint4 bias = t < pieces ? reinterpret_cast<const uint4*>(norm.bias)[t] : uint4{};
      wait_for_input();
      const Eight mine = normed(t < pieces ? in[t] : Eight{}, lab::unpack(gain), lab::unpack(bias));
      if (t < pieces) x[t] = mine;
    } else {
      wait_for_input();
      for (int p = t; p < pieces; p += kThreads) x[p] = in[p];
    }
    __syncthreads();  // every row needs all of x
  }

  // Every block works out the same norm, which costs less than a launch to do it once.
  __device__ Eight normed(Eight x, const Eight& gain, const Eight& bias) const {
    float sum = 0;
    for (const float value : x.values) sum += value;
    const float mean = lab::block_sum(sum) / linear.inputs;
    const float scale = norm_scale(mean, lab::block_sum(dot(x, x)) / linear.inputs);
    for (int j = 0; j < 8; ++j) x[j] = (x[j] - mean) * scale * gain[j] + bias[j];
    return x;
  }

  const Eight* in;
  Norm norm;
  Linear linear;
  Then then;
  float* out;
};

// The products after a norm have many rows. The others have few, so each row gets a whole warp.
using NormedProduct = ProductStep<true, 8>;
using PlainProduct = ProductStep<false, 32>;
