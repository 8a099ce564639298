#include <vector>

#include "setup.cuh"

__global__ void count(float* x) { *x += 1; }  // FAULT race

int main() {
  std::vector<float> host(64);
  float *device = device_floats(32), *x = host.data();
  cudaHostRegister(x, 64 * sizeof(float), cudaHostRegisterMapped);

  cudaMemcpyAsync(x, device, 128, cudaMemcpyDeviceToHost);  // FAULT race
  printf("%f\n", x[3]);                                     // FAULT race does not wait
  cudaDeviceSynchronize();

  cudaMemcpyAsync(device, x + 32, 128, cudaMemcpyHostToDevice);  // FAULT race
  x[40] = 1;                                                     // FAULT race
  cudaDeviceSynchronize();

  count<<<2, 1>>>(x);
  cudaHostUnregister(x);
}
