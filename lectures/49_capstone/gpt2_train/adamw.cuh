// Lecture 06's AdamW on one flat array, which also leaves the bf16 copy that the products read.
#pragma once

#include <cmath>

#include "device/pieces.cuh"
#include "gpt2/layout.hpp"

namespace train {

// What depends only on the step's number, from 1 up: worked out once, on the host, in fp64.
struct AdamStep {
  AdamStep(float given_rate, int number)
      : rate(float(given_rate / (1 - std::pow(lab::gpt2::kBeta1, number)))),
        unbias(float(1 / std::sqrt(1 - std::pow(lab::gpt2::kBeta2, number)))),
        decay(given_rate * lab::gpt2::kWeightDecay) {}

  __device__ void apply(float& parameter, float gradient, float& mean, float& square,
                        bool decays) const {
    using namespace lab::gpt2;
    mean = kBeta1 * mean + (1 - kBeta1) * gradient;
    square = kBeta2 * square + (1 - kBeta2) * gradient * gradient;
    if (decays) parameter -= decay * parameter;
    parameter -= rate * mean / (sqrtf(square) * unbias + kEpsilon);
  }

  float rate, unbias, decay;
};

// A thread has four parameters. Those below `decayed` are decayed; both counts are of fours.
__global__ void adamw(float4* parameters, uint2* rounded, const float4* gradients, float4* means,
                      float4* squares, size_t count, size_t decayed, AdamStep step) {
  const size_t i = blockIdx.x * size_t{blockDim.x} + threadIdx.x;
  if (i >= count) return;
  const float4 gradient = gradients[i];
  float4 parameter = parameters[i], mean = means[i], square = squares[i];
  step.apply(parameter.x, gradient.x, mean.x, square.x, i < decayed);
  step.apply(parameter.y, gradient.y, mean.y, square.y, i < decayed);
  step.apply(parameter.z, gradient.z, mean.z, square.z, i < decayed);
  step.apply(parameter.w, gradient.w, mean.w, square.w, i < decayed);
  parameters[i] = parameter, means[i] = mean, squares[i] = square;
  rounded[i] = {lab::pack(parameter.x, parameter.y), lab::pack(parameter.z, parameter.w)};
}

}  // namespace train
