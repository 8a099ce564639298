// The plain way: a launch for each layer, a thread for each output, activations in global memory.
#include <cstddef>

__global__ void layer(const float* in, const float* weights, float* out, size_t batch, int inputs,
                      int outputs, bool relu) {
  const size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i >= batch * outputs) return;
  float sum = 0;
  for (int k = 0; k < inputs; ++k)
    sum += in[i / outputs * inputs + k] * weights[i % outputs * inputs + k];
  out[i] = relu ? fmaxf(sum, 0) : sum;
}

void solve(const float* x, const float* w1, const float* w2, const float* w3, float* out,
           int batch) {
  static float* hidden = nullptr;
  static int capacity = 0;
  if (batch > capacity) {
    cudaFree(hidden);
    cudaMalloc(&hidden, sizeof(float) * batch * (64 + 40));
    capacity = batch;
  }
  float* second = hidden + size_t(batch) * 64;
  const auto blocks = [&](size_t outputs) { return unsigned((batch * outputs + 255) / 256); };
  layer<<<blocks(64), 256>>>(x, w1, hidden, batch, 48, 64, true);
  layer<<<blocks(40), 256>>>(hidden, w2, second, batch, 64, 40, true);
  layer<<<blocks(24), 256>>>(second, w3, out, batch, 40, 24, false);
}
