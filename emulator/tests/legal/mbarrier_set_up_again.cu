// Several threads set one mbarrier up alike before any uses it, and it is later made anew.
// lab: needs sm_90a
#include "../hopper.cuh"

__global__ void kernel(int* out) {
  __shared__ uint64_t barrier;
  __shared__ int values[64];
  for (int lap = 0; lap < 3; ++lap) {
    if (lap == 0 || threadIdx.x == 0) init(barrier, 64);
    __syncthreads();
    values[threadIdx.x] = lap * threadIdx.x;
    arrive(barrier);
    wait(barrier, 0);
    out[threadIdx.x] += values[63 - threadIdx.x];
    __syncthreads();
    if (threadIdx.x == 0) invalidate(barrier);
  }
}

int main() {
  int* out = managed<int>(64);
  kernel<<<1, 64>>>(out);
  cudaDeviceSynchronize();
  EXPECT(out[0] == 3 * 63);
}
