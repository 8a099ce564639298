// A linear layer and a ReLU, with the weights as PyTorch stores them.
//
// nn.Linear(inputs, outputs) keeps outputs x inputs weights, and computes x times its transpose.
// Reading it the other way touches exactly the same memory, so no bounds check can notice, and a
// constant matrix hides it. Test with random weights, and a layer that is not square.
#include <cmath>

constexpr int kThreads = 64;

__global__ void linear_relu(const float* x, const float* weight, const float* bias, float* out,
                            int inputs, int outputs) {
  const size_t sample = blockIdx.x;
  const int j = blockIdx.y * kThreads + threadIdx.x;
  if (j >= outputs) return;
  float sum = bias[j];
  for (int k = 0; k < inputs; ++k) sum += x[sample * inputs + k] * weight[j * inputs + k];
  out[sample * outputs + j] = fmaxf(sum, 0);
}

void solve(const float* x, const float* weight, const float* bias, float* out, int batch,
           int inputs, int outputs) {
  dim3 grid(batch, (outputs - 1) / kThreads + 1);
  linear_relu<<<grid, kThreads>>>(x, weight, bias, out, inputs, outputs);
}
