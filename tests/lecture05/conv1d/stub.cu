// Write: a 1D convolution that reads its input about once.
//
// out[i] is the sum of weights[j] * in[i + j - 8] for j from 0 to 16, where
// `in` counts as 0 outside 0 to n - 1. A block needs 8 values beyond each end
// of its own: its halo. For n = 4,096, load at most 1,024 sectors.
constexpr int kThreads = 256;
constexpr int kRadius = 8, kTaps = 2 * kRadius + 1;

__global__ void convolve(const float* in, const float* weights, float* out, int n) {
  // TODO: bring the block's values, its halo and the weights into shared memory, then use them.
}

void solve(const float* in, const float* weights, float* out, int n) {
  // TODO: launch a thread for each output.
}
