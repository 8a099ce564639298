// Write: layer norm.
//
// In each row, out = (x - mean) / sqrt(variance + 1e-5) * gain + bias. The
// variance is the mean of (x - mean)^2; `gain` and `bias` have a value for each
// column. Rows may be of any width, and their values may lie far from zero.
// `./lab demo 14 --which layer-norm --verbose` shows a compiler's answer.
#include <cmath>

__global__ void layer_norm(const float* x, const float* gain, const float* bias, float* out,
                           int cols) {
  // TODO: two reductions, and then a pass that stores. Change the launch freely.
}

void solve(const float* x, const float* gain, const float* bias, float* out, int rows, int cols) {
  layer_norm<<<rows, 32>>>(x, gain, bias, out, cols);
}
