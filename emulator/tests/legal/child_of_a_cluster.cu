// A cluster's barrier puts the other block's write before the launch.
// lab: needs sm_90a
#include <cooperative_groups.h>

#include <cassert>

__managed__ int value;

__global__ void twice() { value *= 2; }

__global__ void __cluster_dims__(2) parent() {
  if (blockIdx.x == 1 && threadIdx.x == 33) value = 21;
  cooperative_groups::this_cluster().sync();
  if (blockIdx.x == 0 && threadIdx.x == 0) twice<<<1, 1>>>();
}

int main() {
  parent<<<2, 64>>>();
  assert(cudaDeviceSynchronize() == cudaSuccess && value == 42);
}
