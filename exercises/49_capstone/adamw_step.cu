// Fix: an AdamW step that trains, but not as PyTorch's does.
//
// `means` and `squares` are running averages of each gradient and of its
// square. They began at zero, and `step` counts from 1. A parameter should
// shrink by rate * decay of itself, and move against its gradient by rate *
// mean / (sqrt(square) + 1e-8), with both averages corrected for that start.
// There are two mistakes. One fades as the steps go by, and one hides while
// decay is 0.
#include <cmath>
#include <cstddef>

constexpr int kThreads = 256;
constexpr float kBeta1 = 0.9f, kBeta2 = 0.95f, kEpsilon = 1e-8f;

__global__ void adamw(float* parameters, const float* gradients, float* means, float* squares,
                      size_t n, float rate, float decay) {
  size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i >= n) return;
  float gradient = gradients[i] + decay * parameters[i];
  float mean = kBeta1 * means[i] + (1 - kBeta1) * gradient;
  float square = kBeta2 * squares[i] + (1 - kBeta2) * gradient * gradient;
  means[i] = mean;
  squares[i] = square;
  parameters[i] -= rate * mean / (sqrtf(square) + kEpsilon);
}

void solve(float* parameters, const float* gradients, float* means, float* squares, size_t n,
           float rate, float decay, int step) {
  adamw<<<(n + kThreads - 1) / kThreads, kThreads>>>(parameters, gradients, means, squares, n, rate,
                                                     decay);
}
