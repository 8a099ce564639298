// Write: saxpy, "single-precision a times x plus y".
//
// Replace y[i] by a * x[i] + y[i] for each i below n. `y` is both input and
// output, so an element that is updated twice comes out wrong.
#include <cstddef>

// TODO: write a kernel.

void solve(float a, const float* x, float* y, size_t n) {
  // TODO: choose a block size, and launch it.
}
