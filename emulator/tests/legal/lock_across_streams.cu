// A fence and an atomic put kernels in order too, whichever of them comes first.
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
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int i = 0; i < 6; ++i) add<<<3, 1, 0, streams[i % 2]>>>();
  assert(cudaDeviceSynchronize() == cudaSuccess && total == 18);

  // The hand-off holds, however many others come between its two ends.
  total = 0;
  add<<<1, 1, 0, streams[0]>>>();
  draw<<<1, 1, 0, streams[0]>>>(140'000);
  add<<<1, 1, 0, streams[1]>>>();
  assert(cudaDeviceSynchronize() == cudaSuccess && total == 2);
}
