// One block stores, and its neighbour fences and takes the ticket for both.
// lab: needs sm_90a
#include <cooperative_groups.h>

#include <cassert>

__managed__ int parts[3], tickets, total;

__global__ void __cluster_dims__(2) sum() {
  const auto cluster = cooperative_groups::this_cluster();
  if (cluster.block_rank() == 1 && threadIdx.x == 33) parts[blockIdx.x / 2] = 5;
  cluster.sync();
  if (cluster.block_rank() != 0 || threadIdx.x != 0) return;
  __threadfence();
  if (atomicAdd(&tickets, 1) != 2) return;
  __threadfence();
  total = parts[0] + parts[1] + parts[2];
}

int main() {
  sum<<<6, 64>>>();
  assert(cudaDeviceSynchronize() == cudaSuccess && total == 15);
}
