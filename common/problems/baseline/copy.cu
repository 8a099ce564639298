// The runtime's own copy.
#include <cstddef>

void solve(const float* in, float* out, size_t n) {
  cudaMemcpyAsync(out, in, n * sizeof(float), cudaMemcpyDeviceToDevice);
}
