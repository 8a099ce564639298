// what this device has room for
//
// Ask the runtime, and do not assume: most of these differ from one generation to the next.
#include <cstdio>

#include "attribute.cuh"

__global__ void nothing() {}

bool launches(int threads) {
  nothing<<<1, threads>>>();
  cudaError_t error = cudaGetLastError();  // a refused launch says nothing unless you ask
  printf("a block of %d threads %s\n", threads, error == cudaSuccess ? "runs" : "is refused");
  return error == cudaSuccess;
}

void show(const char* name, cudaDeviceAttr which, int unit = 1) {
  printf("%-36s %8d\n", name, attribute(which) / unit);
}

int main() {
  show("SMs", cudaDevAttrMultiProcessorCount);
  show("threads in a warp", cudaDevAttrWarpSize);
  show("threads in a block", cudaDevAttrMaxThreadsPerBlock);
  show("threads on an SM", cudaDevAttrMaxThreadsPerMultiProcessor);
  show("blocks on an SM", cudaDevAttrMaxBlocksPerMultiprocessor);
  show("registers on an SM", cudaDevAttrMaxRegistersPerMultiprocessor);
  show("shared KiB on an SM", cudaDevAttrMaxSharedMemoryPerMultiprocessor, 1024);
  show("shared KiB for a block", cudaDevAttrMaxSharedMemoryPerBlock, 1024);
  show("shared KiB for a block that asks", cudaDevAttrMaxSharedMemoryPerBlockOptin, 1024);
  show("L2 cache KiB", cudaDevAttrL2CacheSize, 1024);

  int most = attribute(cudaDevAttrMaxThreadsPerBlock);
  bool as_predicted = launches(most) && !launches(most + 1);
  lab::check(cudaDeviceSynchronize());
  return as_predicted ? 0 : 1;
}
