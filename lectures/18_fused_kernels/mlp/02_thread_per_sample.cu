// Fuse everything, the tempting way: a thread takes one sample through all three layers.
//
// One launch, and no activation ever reaches memory. But a batch of 16 is now half of one warp, on
// one SM, doing 6,592 multiply-adds one after another, each with a load of its own.
// Slow on a small batch: fusion has thrown the parallelism away.
#include "widths.cuh"

template <int kInputs, int kOutputs>
__device__ void layer(const float* in, const float* weights, float* out, bool relu) {
  for (int j = 0; j < kOutputs; ++j) {
    float sum = 0;
    for (int k = 0; k < kInputs; ++k) sum += in[k] * weights[j * kInputs + k];
    out[j] = relu ? fmaxf(sum, 0) : sum;
  }
}

__global__ void mlp_by_thread(const float* x, const float* w1, const float* w2, const float* w3,
                              float* out, int batch) {
  size_t sample = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (sample >= batch) return;
  float in[kIn], first[kFirst], second[kSecond];
  for (int k = 0; k < kIn; ++k) in[k] = x[sample * kIn + k];
  layer<kIn, kFirst>(in, w1, first, true);
  layer<kFirst, kSecond>(first, w2, second, true);
  layer<kSecond, kOut>(second, w3, out + sample * kOut, false);
}

void solve(const float* x, const float* w1, const float* w2, const float* w3, float* out,
           int batch) {
  mlp_by_thread<<<(batch - 1) / 128 + 1, 128>>>(x, w1, w2, w3, out, batch);
}
