// Write: SiLU, four values to a load.
//
// Set out[i] to x / (1 + exp(-x)), where x is in[i]. n may be anything from 1
// up, and both arrays are aligned to 16 bytes. For n = 4,096, make at most 48
// load requests and 48 store requests.
#include <cmath>
#include <cstddef>

constexpr int kThreads = 256;

__global__ void silu_all(const float* in, float* out, size_t n) {
  // TODO: one float4 for each thread, and the values that are left over.
}

void solve(const float* in, float* out, size_t n) {
  // TODO: launch enough blocks, even when n is below 4.
}
