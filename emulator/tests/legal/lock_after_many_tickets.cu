// A hand-off between streams holds, however many others come between its two ends.
#include <cassert>

__managed__ int lock, total, tickets;

__global__ void add() {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  total += 1;
  __threadfence();
  atomicExch(&lock, 0);
}

__global__ void draw(int count) {
  __threadfence();
  for (int i = 0; i < count; ++i) atomicAdd(&tickets, 1);
}

int main() {
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  add<<<1, 1, 0, first>>>();
  draw<<<1, 1, 0, first>>>(140'000);
  add<<<1, 1, 0, second>>>();
  assert(cudaDeviceSynchronize() == cudaSuccess && total == 2);
}
