// Quantise, multiply in integers, rescale.
//
// A token's scale and a weight row's scale are both constant along k, so they come out of the sum.
// What is left is a sum of small integers, which int32 holds exactly.
// Still slow: a load for each byte, and a whole multiplier for each pair.
#include "stages.cuh"

__global__ void product(const int8_t* a, const int8_t* b, int* sums, int m, int k, int n) {
  const size_t row = blockIdx.x * 16 + threadIdx.y, column = blockIdx.y * 16 + threadIdx.x;
  if (row >= m || column >= n) return;
  int sum = 0;
  for (int j = 0; j < k; ++j) sum += a[row * k + j] * b[column * k + j];
  sums[row * n + column] = sum;
}

void solve(const float* x, const int8_t* w, const float* w_scales, float* y, int m, int k, int n) {
  const Quantised tokens(x, m, k);
  int* sums = scratch<int>(size_t(m) * n);
  product<<<dim3((m + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(tokens.codes, w, sums, m, k, n);
  rescale<<<m, 256>>>(sums, tokens.scales, w_scales, y, n);
}
