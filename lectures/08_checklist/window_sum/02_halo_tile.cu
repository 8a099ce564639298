// The block loads what it needs once, into shared memory.
//
// That is its own 256 elements and a halo of 16 on each side, which its outermost windows reach
// into. Slots past the ends of the array get 0, so the sum needs no bounds check.
// Still slow: an output takes 33 reads of shared memory, and its neighbour repeats 32 of them.
#include <cstddef>

constexpr int kThreads = 256;
constexpr int kRadius = 16;
constexpr int kSlots = kRadius + kThreads + kRadius;

__global__ void window_sum(const float* in, float* out, size_t n) {
  __shared__ float tile[kSlots];
  size_t first = blockIdx.x * size_t(kThreads);

  for (int slot = threadIdx.x; slot < kSlots; slot += kThreads) {
    size_t j = first + slot - kRadius;  // left of element 0 this wraps to a huge number
    tile[slot] = j < n ? in[j] : 0;
  }
  __syncthreads();  // a window is made of slots that other threads filled

  float sum = 0;
  for (int k = 0; k <= 2 * kRadius; ++k) sum += tile[threadIdx.x + k];
  if (first + threadIdx.x < n) out[first + threadIdx.x] = sum;
}

void solve(const float* in, float* out, size_t n) {
  window_sum<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n);
}
