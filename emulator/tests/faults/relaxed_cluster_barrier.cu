// Data crosses a cluster by a relaxed arrival, with no fence or with one that does not cover it.
// lab: needs sm_90a
#include <cooperative_groups.h>

#include "../hopper.cuh"

using Cluster = cooperative_groups::cluster_group;

__global__ void __cluster_dims__(2) only_the_set_up_fence(int* out) {
  __shared__ int value;
  value = 1;
  set_up_fence();
  __cluster_barrier_arrive_relaxed();  // FAULT race covers only mbarrier.init
  __cluster_barrier_wait();
  out[blockIdx.x] = *Cluster::map_shared_rank(&value, 1 - blockIdx.x);
  Cluster::sync();
}

__global__ void __cluster_dims__(2) fence_for_the_block(int* data) {
  data[blockIdx.x] = 1;  // FAULT race only a relaxed arrival
  __threadfence_block();
  sync_cluster_relaxed();
  data[2 + blockIdx.x] = data[1 - blockIdx.x];
}

__global__ void __cluster_dims__(2) fence_for_shared_memory(int* data) {
  data[blockIdx.x] = 1;  // FAULT race only a relaxed arrival
  release_shared();
  sync_cluster_relaxed();
  data[2 + blockIdx.x] = data[1 - blockIdx.x];
}

__global__ void __cluster_dims__(2) fence_for_its_own_memory(int* out) {
  __shared__ int gift;
  sync_cluster_relaxed();
  *Cluster::map_shared_rank(&gift, 1 - blockIdx.x) = 1;  // FAULT race the block's own
  release_shared();
  sync_cluster_relaxed();
  out[blockIdx.x] = gift;
  Cluster::sync();
}

__global__ void __cluster_dims__(2) no_set_up_fence() {
  __shared__ uint64_t barrier;
  init(barrier, 1);  // FAULT race fence.mbarrier_init
  sync_cluster_relaxed();
  arrive_relaxed_in(1 - blockIdx.x, barrier);
  wait(barrier, 0);
}

__global__ void __cluster_dims__(2) gone_too_soon() {
  __shared__ int last;
  Cluster::sync();
  *Cluster::map_shared_rank(&last, 1 - blockIdx.x) = 1;  // FAULT race does not wait for the loads
  sync_cluster_relaxed();
}

// Nor does that fence cover global memory before a flag.
__global__ void before_a_flag(int* data, int* flag) {
  if (blockIdx.x == 0) data[0] = 1, release_shared(), atomicExch(flag, 1);
  while (atomicAdd(flag, 0) == 0) {
  }
  __threadfence();
  data[1 + blockIdx.x] = data[0];  // FAULT race __threadfence()
}

int main() {
  before_a_flag<<<2, 1>>>(managed<int>(3), managed<int>(1));
  only_the_set_up_fence<<<2, 1>>>(managed<int>(2));
  fence_for_the_block<<<2, 1>>>(managed<int>(4));
  fence_for_shared_memory<<<2, 1>>>(managed<int>(4));
  fence_for_its_own_memory<<<2, 1>>>(managed<int>(2));
  no_set_up_fence<<<2, 1>>>();
  gone_too_soon<<<2, 1>>>();
}
