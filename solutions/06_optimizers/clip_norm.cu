// Clips by the global norm. No element can be scaled until all have been read, and the end of a
// launch is the barrier that reaches across blocks. The norm stays on the device throughout.

constexpr int kThreads = 128;

// In both of these, a block takes one tensor.
__global__ void add_squares(const float* grads, const int* starts, const int* sizes, float* total) {
  const int t = blockIdx.x;
  const float* tensor = grads + starts[t];
  float sum = 0;
  for (int i = threadIdx.x; i < sizes[t]; i += kThreads) sum += tensor[i] * tensor[i];
  for (int offset = 16; offset >= 1; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void clip(float* grads, const int* starts, const int* sizes, const float* norm,
                     float limit) {
  if (*norm <= limit) return;  // the decision that would have made the host wait
  const int t = blockIdx.x;
  const float factor = limit / *norm;
  for (int i = threadIdx.x; i < sizes[t]; i += kThreads) grads[starts[t] + i] *= factor;
}

__global__ void take_root(float* total) { *total = sqrtf(*total); }

void solve(float* grads, const int* starts, const int* sizes, float* norm, int count, float limit) {
  cudaMemset(norm, 0, sizeof(float));
  add_squares<<<count, kThreads>>>(grads, starts, sizes, norm);
  take_root<<<1, 1>>>(norm);
  clip<<<count, kThreads>>>(grads, starts, sizes, norm, limit);
}
