// An mbarrier hands data over, but the arrival or the wait is relaxed and lacks its fence.
// lab: needs sm_90a
#include "../hopper.cuh"

__global__ void kernel(int* data) {
  __shared__ uint64_t barrier;
  __shared__ int early, late;
  set_up(barrier, 64);
  const int other = 63 - threadIdx.x;
  if (threadIdx.x == 0) early = 1;
  __threadfence_block();
  if (threadIdx.x == 0) late = 1;  // FAULT race only a relaxed arrival
  arrive_relaxed(barrier);
  wait(barrier, 0);
  data[threadIdx.x] = early + late;

  arrive(barrier);
  wait_relaxed(barrier, 1);  // FAULT race only a relaxed wait
  data[64 + threadIdx.x] = data[other];
  acquire_shared();
  data[128 + threadIdx.x] = data[other];  // FAULT race only a relaxed wait
  asm volatile("fence.release.cta;" ::: "memory");
  data[192 + threadIdx.x] = data[other];  // FAULT race only a relaxed wait
}

__global__ void copied(const int* in, int* out) {
  __shared__ alignas(16) int tile[4];
  __shared__ uint64_t full;
  init(full, 1);
  expect(full, sizeof tile), load(tile, in, sizeof tile, full);
  wait_relaxed(full, 0);
  *out = tile[0];  // FAULT race only a relaxed wait
}

int main() {
  kernel<<<1, 64>>>(managed<int>(256));
  copied<<<1, 1>>>(managed<int>(4), managed<int>(1));
}
