// Write: clip many gradients by their one, global norm.
//
// Tensor t is sizes[t] floats from starts[t] on; here the lists are on the
// device. Set *norm to the root of the sum of the squares of all of them. If it
// is above `limit`, multiply them all by limit / *norm. What lies between
// tensors takes no part. Use at most three launches, and do not make the host
// wait for the norm.

constexpr int kThreads = 128;

// TODO: the kernels.

void solve(float* grads, const int* starts, const int* sizes, float* norm, int count, float limit) {
  // TODO: launch them.
}
