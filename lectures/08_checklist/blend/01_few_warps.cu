// Give every SM one block of two warps.
//
// The accesses are coalesced, and no SM is left out.
// Slow: a load takes hundreds of cycles, and while both warps wait, the SM has nothing else to run.
#include <cstddef>

__global__ void blend(const float* a, const float* b, float* out, float weight, size_t n) {
  size_t step = gridDim.x * blockDim.x;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step)
    out[i] = a[i] + weight * (b[i] - a[i]);
}

void solve(const float* a, const float* b, float* out, float weight, size_t n) {
  int device = 0, sms = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
  blend<<<sms, 64>>>(a, b, out, weight, n);
}
