// AdamW, mended twice.
//
// The decay shrinks the parameter itself. Added to the gradient, it would be divided by the
// gradient's own size along with the rest. And after t steps from zero, an average has only
// 1 - beta^t of its weight, so it is divided by that. Those two numbers are the same for every
// thread, so the host works them out.
#include <cmath>
#include <cstddef>

constexpr int kThreads = 256;
constexpr float kBeta1 = 0.9f, kBeta2 = 0.95f, kEpsilon = 1e-8f;

__global__ void adamw(float* parameters, const float* gradients, float* means, float* squares,
                      size_t n, float rate, float decay, float mean_weight, float square_weight) {
  size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i >= n) return;
  float gradient = gradients[i];
  float mean = kBeta1 * means[i] + (1 - kBeta1) * gradient;
  float square = kBeta2 * squares[i] + (1 - kBeta2) * gradient * gradient;
  means[i] = mean;
  squares[i] = square;
  float direction = mean / mean_weight / (sqrtf(square / square_weight) + kEpsilon);
  parameters[i] -= rate * (decay * parameters[i] + direction);
}

void solve(float* parameters, const float* gradients, float* means, float* squares, size_t n,
           float rate, float decay, int step) {
  adamw<<<(n + kThreads - 1) / kThreads, kThreads>>>(parameters, gradients, means, squares, n, rate,
                                                     decay, 1 - powf(kBeta1, step),
                                                     1 - powf(kBeta2, step));
}
