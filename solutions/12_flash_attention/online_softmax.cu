// Cross-entropy in one pass: the online softmax, with nothing to weigh but the total.
#include <cfloat>
#include <cmath>

// `total` is the sum of exp(x - top). Both sides are scaled to the larger top.
__device__ void absorb(float& top, float& total, float other_top, float other_total) {
  float new_top = fmaxf(top, other_top);
  total = total * expf(top - new_top) + other_total * expf(other_top - new_top);
  top = new_top;
}

__global__ void cross_entropy(const float* logits, const int* targets, float* loss, int cols) {
  const float* row = logits + blockIdx.x * size_t(cols);

  // Not -INFINITY: two lanes with no elements would meet in exp(-inf + inf), which is NaN.
  float top = -FLT_MAX, total = 0;
  for (int c = threadIdx.x; c < cols; c += 32) absorb(top, total, row[c], 1);
  for (int flip = 16; flip >= 1; flip /= 2)
    absorb(top, total, __shfl_xor_sync(0xffffffff, top, flip),
           __shfl_xor_sync(0xffffffff, total, flip));

  // Every lane now has the same answer. The two large terms cancel before the small one is added.
  loss[blockIdx.x] = top - row[targets[blockIdx.x]] + logf(total);
}

void solve(const float* logits, const int* targets, float* loss, int rows, int cols) {
  cross_entropy<<<rows, 32>>>(logits, targets, loss, cols);
}
