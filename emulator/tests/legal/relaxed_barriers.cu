// Relaxed arrivals and waits that have their fences, or need none.
// lab: needs sm_90a
#include <cooperative_groups.h>

#include "../hopper.cuh"

using Cluster = cooperative_groups::cluster_group;

// The first barrier publishes the set-up and the blocks' start. The last keeps each block alive.
__global__ void __cluster_dims__(2) prologue(int* out) {
  __shared__ uint64_t waited_for, ignored;
  if (threadIdx.x == 0) init(waited_for, 64), init(ignored, 64), set_up_fence();
  sync_cluster_relaxed();
  arrive_relaxed_in(1 - blockIdx.x, waited_for);
  wait_relaxed(waited_for, 0);
  arrive_relaxed_in(1 - blockIdx.x, ignored);
  sync_cluster_relaxed();
  if (threadIdx.x == 0) invalidate(waited_for), out[blockIdx.x] = 1;
}

// One thread fences for its whole block.
__global__ void __cluster_dims__(2) fenced(int* data, int* out) {
  data[64 * blockIdx.x + threadIdx.x] = 2;
  __syncthreads();
  if (threadIdx.x == 0) asm volatile("fence.acq_rel.cluster;" ::: "memory");
  sync_cluster_relaxed();
  atomicAdd(out, data[64 * (1 - blockIdx.x) + threadIdx.x]);
}

__global__ void __cluster_dims__(2) restricted(int* out) {
  __shared__ int values[64];
  __shared__ uint64_t ready;
  if (threadIdx.x == 0) init(ready, 64), set_up_fence();
  sync_cluster_relaxed();
  values[threadIdx.x] = 3;
  release_shared();
  arrive_relaxed_in(1 - blockIdx.x, ready);
  wait_relaxed(ready, 0);
  acquire_shared();
  atomicAdd(out, Cluster::map_shared_rank(values, 1 - blockIdx.x)[63 - threadIdx.x]);
  Cluster::sync();
}

__global__ void within_a_block(const int* in, int* out) {
  __shared__ alignas(16) int values[64];
  __shared__ uint64_t barrier, full;
  set_up(barrier, 64), set_up(full, 1);
  values[threadIdx.x] = 4;
  __threadfence_block();
  arrive_relaxed(barrier);
  wait_relaxed(barrier, 0);
  asm volatile("fence.acquire.cta;" ::: "memory");
  const int first = values[63 - threadIdx.x];

  proxy_fence();
  release_shared();
  arrive_relaxed(barrier);
  wait(barrier, 1);
  if (threadIdx.x == 0) expect(full, sizeof values), load(values, in, sizeof values, full);
  wait_relaxed(full, 0);
  acquire_shared();
  atomicAdd(out, first + values[1]);
}

int main() {
  int* out = managed<int>(5);
  prologue<<<2, 64>>>(out);
  fenced<<<2, 64>>>(managed<int>(128), out + 2);
  restricted<<<2, 64>>>(out + 3);
  within_a_block<<<1, 64>>>(managed<int>(64, 1), out + 4);
  cudaDeviceSynchronize();
  EXPECT(out[0] == 1 && out[1] == 1 && out[2] == 256 && out[3] == 384 && out[4] == 320);
}
