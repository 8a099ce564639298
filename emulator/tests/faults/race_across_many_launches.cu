// However much happens between them, two accesses that nothing orders are a race.
#include "setup.cuh"

__global__ void look(const float* x, float* y) { *y = *x; }  // FAULT race
__global__ void change(float* x) { *x = 1; }                 // FAULT race
__global__ void pass_time() {}

int main() {
  float *x = device_floats(1), *y = device_floats(1);
  cudaStream_t slow, busy;
  cudaStreamCreate(&slow);
  cudaStreamCreate(&busy);
  look<<<1, 1, 0, slow>>>(x, y);
  change<<<1, 1, 0, busy>>>(x);
  for (int i = 0; i < 17'000; ++i) {
    pass_time<<<1, 1, 0, busy>>>();
    cudaStreamSynchronize(busy);
  }
}
