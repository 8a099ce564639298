// A residual addition and an RMSNorm, a warp for each row.
//
// The squares are added up as the sums are made. The second pass needs no barrier, because each
// lane reads back only what it stored itself, and so recently that the cache still has it.
#include <cmath>

// Every lane gets the sum.
__device__ float warp_sum(float value) {
  for (int flip = 16; flip >= 1; flip /= 2) value += __shfl_xor_sync(0xffffffff, value, flip);
  return value;
}

__global__ void add_and_norm(const float* x, const float* gain, float* residual, float* out,
                             int cols) {
  const size_t start = blockIdx.x * size_t(cols);
  const int lane = threadIdx.x;
  float squares = 0;
  for (int c = lane; c < cols; c += 32) {
    float sum = residual[start + c] += x[start + c];
    squares += sum * sum;
  }
  const float scale = rsqrtf(warp_sum(squares) / cols + 1e-5f);
  for (int c = lane; c < cols; c += 32) out[start + c] = residual[start + c] * scale * gain[c];
}

void solve(const float* x, const float* gain, float* residual, float* out, int rows, int cols) {
  add_and_norm<<<rows, 32>>>(x, gain, residual, out, cols);
}
