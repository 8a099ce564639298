// The store comes after the barrier, so the neighbour's fence does not cover it.
// lab: needs sm_90a
#include <cooperative_groups.h>

__managed__ int parts[3], tickets, total;

__global__ void __cluster_dims__(2) sum() {
  const auto cluster = cooperative_groups::this_cluster();
  cluster.sync();
  if (cluster.block_rank() == 1 && threadIdx.x == 33) parts[blockIdx.x / 2] = 5;  // FAULT race
  if (cluster.block_rank() != 0 || threadIdx.x != 0) return;
  __threadfence();
  if (atomicAdd(&tickets, 1) != 2) return;
  __threadfence();
  total = parts[0] + parts[1] + parts[2];  // FAULT race
}

int main() {
  sum<<<6, 64>>>();
  cudaDeviceSynchronize();
}
