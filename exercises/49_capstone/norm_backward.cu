// Write: layer norm's backward pass, in fp32.
//
// Forward, y = (x - mean) * scale * gain + bias along each row, where scale is
// 1 / sqrt(variance + 1e-5). Nothing was saved, so find both again. Given dy,
// add to all three gradients: dx holds the residual stream's already. Rows may
// be far from zero. For 256 rows of 64, make at most 4,096 global atomics.
#include <cmath>
#include <cstddef>

#include "device/scratch.cuh"

// TODO: kernels. dx is a sum along each row, but dgain and dbias are sums down each column.

void solve(const float* x, const float* gain, const float* dy, float* dx, float* dgain,
           float* dbias, int rows, int cols) {
  // TODO: launch them.
}
