// Write: a matrix times a vector.
//
// `matrix` has `rows` rows of `cols` values, one row after another, and `x` has
// `cols` values. Set y[r] to the dot product of row r and x. `y` starts as
// garbage.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void matvec(const float* matrix, const float* x, float* y, int rows, int cols) {
  // TODO
}

void solve(const float* matrix, const float* x, float* y, int rows, int cols) {
  // TODO
}
