// What the rungs share: a model's list of tensors, and the arithmetic of one AdamW step.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

// One parameter tensor, with its gradient and the optimizer's two running averages.
struct Tensor {
  float* param;
  const float* grad;
  float *mean, *square;
  size_t size;

  bool operator==(const Tensor&) const = default;
};

// A framework allocates every tensor by itself. Here they lie end to end, so that a few arrays can
// bring them to `solve`, but no rung relies on that.
inline std::vector<Tensor> list_tensors(float* params, const float* grads, float* means,
                                        float* squares, const size_t* host_sizes, int count) {
  std::vector<Tensor> tensors;
  size_t at = 0;
  for (int i = 0; i < count; at += host_sizes[i++]) {
    if (host_sizes[i] == 0) continue;  // a grid of no blocks is an error
    tensors.push_back({params + at, grads + at, means + at, squares + at, host_sizes[i]});
  }
  return tensors;
}

// torch.optim.AdamW's defaults.
constexpr double kRate = 1e-3, kBeta1 = 0.9, kBeta2 = 0.999, kEpsilon = 1e-8, kDecay = 1e-2;

// What depends only on the step's number, from 1 up: worked out once, on the host, in fp64.
struct Step {
  explicit Step(int number)
      : rate(float(kRate / (1 - std::pow(kBeta1, number)))),
        unbias(float(1 / std::sqrt(1 - std::pow(kBeta2, number)))) {}

  __device__ void apply(float& param, float grad, float& mean, float& square) const {
    mean = float(kBeta1) * mean + float(1 - kBeta1) * grad;
    square = float(kBeta2) * square + float(1 - kBeta2) * grad * grad;
    param = param * float(1 - kRate * kDecay) -
            rate * mean / (sqrtf(square) * unbias + float(kEpsilon));
  }

  float rate, unbias;
};

constexpr int kThreads = 256;
constexpr int kChunk = 4 * kThreads;  // elements for one block

inline unsigned chunks_in(size_t size) { return unsigned((size + kChunk - 1) / kChunk); }

// The block updates one chunk of a tensor: a float4 for each thread if it can, else one by one.
__device__ inline void update_chunk(const Tensor& tensor, unsigned chunk, Step step) {
  const size_t start = size_t(chunk) * kChunk;
  const uintptr_t addresses = uintptr_t(tensor.param) | uintptr_t(tensor.grad) |
                              uintptr_t(tensor.mean) | uintptr_t(tensor.square);
  if (addresses % sizeof(float4) != 0 || start + kChunk > tensor.size) {
    for (size_t i = start + threadIdx.x; i < min(start + kChunk, tensor.size); i += kThreads) {
      float param = tensor.param[i], mean = tensor.mean[i], square = tensor.square[i];
      step.apply(param, tensor.grad[i], mean, square);
      tensor.param[i] = param, tensor.mean[i] = mean, tensor.square[i] = square;
    }
    return;
  }
  const size_t i = start / 4 + threadIdx.x;
  const auto quad = [i](float* array) -> float4& { return reinterpret_cast<float4*>(array)[i]; };
  const float4 grad = reinterpret_cast<const float4*>(tensor.grad)[i];
  float4 param = quad(tensor.param), mean = quad(tensor.mean), square = quad(tensor.square);
  step.apply(param.x, grad.x, mean.x, square.x);
  step.apply(param.y, grad.y, mean.y, square.y);
  step.apply(param.z, grad.z, mean.z, square.z);
  step.apply(param.w, grad.w, mean.w, square.w);
  quad(tensor.param) = param, quad(tensor.mean) = mean, quad(tensor.square) = square;
}
