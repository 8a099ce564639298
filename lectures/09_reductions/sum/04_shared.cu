// Keep the tree in shared memory.
//
// Each thread adds its first pair as it loads, and the rest of the tree stays on the chip. Global
// memory is now read once and never written.
// Still slow: one block runs on one SM, and a GPU has dozens.
//
// lab: needs n <= 268435456
#include <cstddef>

constexpr int kThreads = 1024;
constexpr int kSegment = 2 * kThreads;

__global__ void sum_tree(const float* in, float* out, size_t n) {
  __shared__ float partial[kThreads];
  int t = threadIdx.x;
  float total = 0;
  for (size_t start = 0; start < n; start += kSegment) {
    size_t i = start + t;
    partial[t] = (i < n ? in[i] : 0) + (i + kThreads < n ? in[i + kThreads] : 0);

    for (int stride = kThreads / 2; stride >= 1; stride /= 2) {
      __syncthreads();  // this step reads what other threads wrote in the last one
      if (t < stride) partial[t] += partial[t + stride];
    }
    __syncthreads();  // the segment's sum is ready for everyone
    total += partial[0];
    __syncthreads();  // and everyone has read it before the next segment overwrites it
  }
  if (t == 0) *out = total;
}

void solve(const float* in, float* out, size_t n) { sum_tree<<<1, kThreads>>>(in, out, n); }
