// Write: a residual addition and an RMSNorm, in one launch.
//
// A transformer does this twice in every layer. First add x to `residual`, in
// place. Then, in each row of the new residual r,
//   out = r / sqrt(mean of r^2 + 1e-5) * gain
// where `gain` has a value for each column. Rows may be of any width.
#include <cmath>

__global__ void add_and_norm(const float* x, const float* gain, float* residual, float* out,
                             int cols) {
  // TODO: add up the squares while the sums are still in registers.
}

void solve(const float* x, const float* gain, float* residual, float* out, int rows, int cols) {
  add_and_norm<<<rows, 32>>>(x, gain, residual, out, cols);
}
