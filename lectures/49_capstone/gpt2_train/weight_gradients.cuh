// dweights = dy' x, and dbias, for one linear layer of every layer of the model, in one launch.
//
// A weight gradient has too few tiles to fill the card, so lecture 28 splits its sum, and pays in
// atomics. But only the optimiser waits for it. Left until the backward pass is over, the layers
// together have tiles enough, and each is summed by one block and stored once.
#pragma once

#include "device/reduce.cuh"
#include "product.cuh"

namespace train {

// The first layer's, and how far on each next layer's are. With no bias, that pointer is null.
struct Gradients {
  float *weights, *bias;
  size_t weights_stride, bias_stride;
  int outputs, inputs;
};

class WeightGradient {
 public:
  using Target = Gradients;

  __device__ WeightGradient(ProductShared& /*shared*/, const Gradients& to) : to_(to) {}

  // dbias is the sum of each column of dy, which is passing through shared memory anyway. The tiles
  // that lie side by side see the same dy, so they take its steps in turn.
  __device__ void meanwhile(Tile tile, int step, const Stage& stage) {
    if (step == 0) next_turn_ = tile.column / kTileN;
    if (to_.bias == nullptr || step != next_turn_) return;
    next_turn_ += tiles_in(to_.inputs, kTileN);
    // A warp has 16 of the 64 tokens in its warpgroup's panel, and a lane has eight columns.
    const int lane = threadIdx.x % 32, first = threadIdx.x / 32 * 16 + lane / 8;
#pragma unroll
    for (int i = 0; i < 16; i += 4) {
      const bf16* piece = &stage.a[swizzled(first + i, lane % 8 * 8)];
      const Eight dy = unpack(*reinterpret_cast<const uint4*>(piece));
      for (int j = 0; j < 8; ++j) dbias_[j] += dy[j];
    }
    __syncwarp();  // every lane has read the stage before one of them gives it back
  }

  __device__ void take(Tile tile, const Sums& sums) {
    const int lane = threadIdx.x % 32, top = tile.row + threadIdx.x / 32 * 16;
    float* const weights = to_.weights + tile.layer * to_.weights_stride;
    float* const corner = weights + size_t(top + lane / 4) * to_.inputs + tile.column;
#pragma unroll
    for (int i = 0; i < kTileN / 4; ++i) {
      if (tile.column + i / 2 * 8 >= to_.inputs) break;
      reinterpret_cast<float2*>(corner + i % 2 * 8 * to_.inputs)[i / 2 * 4 + lane % 4] = {
          sums[i / 2][i % 2 * 2], sums[i / 2][i % 2 * 2 + 1]};
    }
    if (to_.bias != nullptr)
      add_bias(to_.bias + tile.layer * to_.bias_stride + top / kPanel * kPanel);
    dbias_ = {};
  }

  __device__ void finish() {}

 private:
  __device__ void add_bias(float* panel) const {
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      float sum = dbias_[j] + __shfl_xor_sync(kAllLanes, dbias_[j], 8);
      sum += __shfl_xor_sync(kAllLanes, sum, 16);
      if (lane < 8) atomicAdd(&panel[8 * lane + j], sum);
    }
  }

  const Gradients& to_;
  Eight dbias_{};
  int next_turn_ = 0;
};

// Sets the weights' gradients, and adds to the biases'. dy and x are the first layer's.
inline void weight_gradients(const Gradients& to, Matrix dy, Matrix x, int layers) {
  launch_product<WeightGradient>(Product<true, true>(dy, x, layers), to);
}

}  // namespace train
