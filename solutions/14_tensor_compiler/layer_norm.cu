// Layer norm, a warp for each row. It has the shape of a softmax: two reductions, then a store.
//
// The mean is subtracted before squaring. The mean of x^2 less the square of the mean would save a
// pass, but far from zero those two agree in all the digits that a float has.
#include <cmath>

// Every lane gets the sum.
__device__ float warp_sum(float value) {
  for (int flip = 16; flip >= 1; flip /= 2) value += __shfl_xor_sync(0xffffffff, value, flip);
  return value;
}

__global__ void layer_norm(const float* x, const float* gain, const float* bias, float* out,
                           int cols) {
  x += blockIdx.x * size_t(cols);
  out += blockIdx.x * size_t(cols);
  const int lane = threadIdx.x;

  float total = 0, squares = 0;
  for (int c = lane; c < cols; c += 32) total += x[c];
  const float mean = warp_sum(total) / cols;
  for (int c = lane; c < cols; c += 32) {
    float centred = x[c] - mean;
    squares += centred * centred;
  }
  const float scale = rsqrtf(warp_sum(squares) / cols + 1e-5f);
  for (int c = lane; c < cols; c += 32) out[c] = (x[c] - mean) * scale * gain[c] + bias[c];
}

void solve(const float* x, const float* gain, const float* bias, float* out, int rows, int cols) {
  layer_norm<<<rows, 32>>>(x, gain, bias, out, cols);
}
