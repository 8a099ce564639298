// Fix: a fused layer that disagrees with PyTorch.
//
// This should equal relu(layer(x)), where layer = nn.Linear(inputs, outputs)
// and `weight` and `bias` are its two parameters, passed as they are. It reads
// nothing out of bounds, and it passed its author's test, in which every weight
// was 1.
#include <cmath>

constexpr int kThreads = 64;

__global__ void linear_relu(const float* x, const float* weight, const float* bias, float* out,
                            int inputs, int outputs) {
  const size_t sample = blockIdx.x;
  const int j = blockIdx.y * kThreads + threadIdx.x;
  if (j >= outputs) return;
  float sum = bias[j];
  for (int k = 0; k < inputs; ++k) sum += x[sample * inputs + k] * weight[k * outputs + j];
  out[sample * outputs + j] = fmaxf(sum, 0);
}

void solve(const float* x, const float* weight, const float* bias, float* out, int batch,
           int inputs, int outputs) {
  dim3 grid(batch, (outputs - 1) / kThreads + 1);
  linear_relu<<<grid, kThreads>>>(x, weight, bias, out, inputs, outputs);
}
