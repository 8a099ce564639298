// Every way in which CUDA puts a child's accesses after others. All add 1 to the same word.
#include <cassert>

__managed__ int total, lock, tickets, parts[3];

__global__ void add() { total += 1; }
__global__ void add_then_a_child() {
  total += 1;
  add<<<1, 1, 0, cudaStreamFireAndForget>>>();
  add<<<1, 1, 0, cudaStreamTailLaunch>>>();
}

__global__ void after_a_barrier() {
  if (threadIdx.x == 40) total += 1;
  __syncthreads();
  if (threadIdx.x % 32 == 0) add_then_a_child<<<1, 1>>>();  // one stream for the whole block
}

__global__ void after_a_warp_barrier() {
  if (threadIdx.x == 5) total += 1;
  __syncwarp();
  if (threadIdx.x == 0) add<<<1, 1>>>();
}

__global__ void tails() {
  if (blockIdx.x == 1) add_then_a_child<<<1, 1>>>();
  add_then_a_child<<<1, 1, 0, cudaStreamTailLaunch>>>();
}

__global__ void events() {
  cudaStream_t streams[3];
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  for (int i = 0; i < 3; ++i) {
    cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking);
    if (i > 0) cudaStreamWaitEvent(streams[i], event, 0);
    if (i != 1) add_then_a_child<<<1, 1, 0, streams[i]>>>();  // the middle one only passes it on
    cudaEventRecord(event, streams[i]);
  }
}

__global__ void add_parts() { total += parts[0] + parts[1] + parts[2]; }
__global__ void from_the_last_block() {
  parts[blockIdx.x] = 1;
  __threadfence();
  if (atomicAdd(&tickets, 1) == 2) add_parts<<<1, 1>>>();
}

__global__ void add_under_a_lock() {
  while (atomicCAS(&lock, 0, 1) != 0) {
  }
  __threadfence();
  total += 1;
  __threadfence();
  atomicExch(&lock, 0);
}
__global__ void siblings_with_a_lock() { add_under_a_lock<<<1, 1>>>(); }

__global__ void chain(int left) {
  total += 1;
  if (left > 1) chain<<<1, 1, 0, cudaStreamTailLaunch>>>(left - 1);
}
__global__ void start_chain() { chain<<<1, 1>>>(40'000); }

int take_total() {
  assert(cudaDeviceSynchronize() == cudaSuccess);
  const int taken = total;
  total = 0;
  return taken;
}

int main() {
  after_a_barrier<<<1, 64>>>();
  assert(take_total() == 7);
  after_a_warp_barrier<<<1, 32>>>();
  assert(take_total() == 2);
  tails<<<2, 1>>>();
  assert(take_total() == 9);
  events<<<1, 1>>>();
  assert(take_total() == 6);
  from_the_last_block<<<3, 1>>>();
  assert(take_total() == 3);
  siblings_with_a_lock<<<4, 1>>>();
  assert(take_total() == 4);
  start_chain<<<1, 1>>>();
  assert(take_total() == 40'000);
}
