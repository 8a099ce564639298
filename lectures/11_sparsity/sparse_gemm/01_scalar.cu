// Read the compressed form, one thread for each output.
//
// Each kept value comes with two bits that say which of its four columns it came from, and so which
// element of b it meets. This rung is the plainest statement of the format.
// Still slow: half the multiplies are gone, but each of the rest costs a decoding and a gather.
// lab: needs m <= 4096
#include <cuda_bf16.h>

#include <cstdint>

using bf16 = __nv_bfloat16;

__global__ void gemm(const bf16* values, const uint32_t* metadata, const bf16* b, bf16* c, int k,
                     int n) {
  const size_t row = blockIdx.x * 16 + threadIdx.x, column = blockIdx.y * 8 + threadIdx.y;
  float sum = 0;
  for (int left = 0; left < k; left += 16) {
    // 32 words describe 16 rows by 64 columns. A word covers 16 columns of rows g and g + 8.
    const size_t patch = row / 16 * (k / 64) + left / 64;
    const uint32_t word = metadata[patch * 32 + row % 8 * 4 + left % 64 / 16];
    const uint32_t positions = word >> (row % 16 / 8 * 16);
    for (int i = 0; i < 8; ++i) {
      const int from = left + i / 2 * 4 + (positions >> 2 * i & 3);
      sum += float(values[(row * k + left) / 2 + i]) * float(b[column * k + from]);
    }
  }
  c[row * n + column] = bf16(sum);
}

void solve(const bf16* values, const uint32_t* metadata, const bf16* b, bf16* c, int m, int k,
           int n) {
  gemm<<<dim3(m / 16, n / 8), dim3(16, 8)>>>(values, metadata, b, c, k, n);
}
