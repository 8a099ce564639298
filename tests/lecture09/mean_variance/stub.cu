// Write: the mean and the variance of n values.
//
// The variance is the mean of (x - mean)^2. Some of the data lies far from
// zero, like 1000.3, 999.1, 1001.2, and fp32 keeps only about seven digits.
// Both outputs start as garbage. Use as many kernels as you like.
#include <cstddef>

constexpr int kThreads = 256;

// TODO: your kernels.

void solve(const float* in, float* mean, float* variance, size_t n) {
  // TODO
}
