// A fence and an atomic put kernels in order too, whichever of them comes first.
#include <cassert>

__managed__ int lock, total;

__global__ void add() {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  total += 1;
  __threadfence();
  atomicExch(&lock, 0);
}

int main() {
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int i = 0; i < 6; ++i) add<<<3, 1, 0, streams[i % 2]>>>();
  assert(cudaDeviceSynchronize() == cudaSuccess && total == 18);
}
