// A 1D convolution. Each value is wanted by 17 threads, so the block fetches it once for them all.
constexpr int kThreads = 256;
constexpr int kRadius = 8, kTaps = 2 * kRadius + 1;
constexpr int kSpan = kThreads + 2 * kRadius;  // the block's values and a halo on each side

__global__ void convolve(const float* in, const float* weights, float* out, int n) {
  __shared__ float tile[kSpan];
  __shared__ float taps[kTaps];
  int t = threadIdx.x, first = blockIdx.x * kThreads;

  // There are more slots than threads, so the first few threads go round twice.
  for (int slot = t; slot < kSpan; slot += kThreads) {
    int i = first - kRadius + slot;
    tile[slot] = i >= 0 && i < n ? in[i] : 0;
  }
  if (t < kTaps) taps[t] = weights[t];
  __syncthreads();  // each thread reads what its neighbours loaded

  float sum = 0;
  for (int j = 0; j < kTaps; ++j) sum += taps[j] * tile[t + j];
  if (first + t < n) out[first + t] = sum;
}

void solve(const float* in, const float* weights, float* out, int n) {
  convolve<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, weights, out, n);
}
