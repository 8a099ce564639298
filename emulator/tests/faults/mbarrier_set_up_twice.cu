// An mbarrier is set up, or invalidated, at a moment that is not ordered with its uses.
// lab: needs sm_90a
#include "../hopper.cuh"

__global__ void by_every_thread() {
  __shared__ uint64_t barrier;
  init(barrier, 64);  // FAULT race is set up again while it may be in use
  arrive(barrier);
}

// The last to set it up is the one that uses it, but the other may come later still.
__global__ void by_a_straggler() {
  __shared__ uint64_t ready;
  if (threadIdx.x % 32 == 0) init(ready, 1);
  if (threadIdx.x == 32) arrive(ready);  // FAULT race may not be set up yet
}

__global__ void with_two_counts() {
  __shared__ uint64_t barrier;
  init(barrier, 1 + threadIdx.x / 32);  // FAULT race a count of 2 and one of 1
}

__global__ void under_a_waiter() {
  __shared__ uint64_t barrier;
  set_up(barrier, 64);
  arrive(barrier);
  wait(barrier, 0);
  if (threadIdx.x == 31) invalidate(barrier);  // FAULT race is invalidated while it may be in use
}

__global__ void under_a_copy(const int* in) {
  __shared__ alignas(16) int tile[4];
  __shared__ uint64_t full;
  init(full, 1);
  expect(full, sizeof tile), load(tile, in, sizeof tile, full);
  init(full, 1);  // FAULT race is set up again
}

int main() {
  by_every_thread<<<1, 64>>>();
  by_a_straggler<<<1, 64>>>();
  with_two_counts<<<1, 64>>>();
  under_a_copy<<<1, 1>>>(managed<int>(4));
  under_a_waiter<<<1, 64>>>();
}
