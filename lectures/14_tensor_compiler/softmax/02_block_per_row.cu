// A block for each row, so that neighbouring lanes read neighbouring values.
//
// The block's size is fixed and its threads stride along the row, so any width works. Each of the
// two reductions is the tree of lecture 09.
// Still slow: 18 barriers for each row, however short, and the row is read three times.
// lab: needs rows <= 65536
#include "combine.cuh"

constexpr int kThreads = 256;

template <class Combine>
__device__ float across_block(float value) {
  __shared__ float tree[kThreads];  // one for each Combine, so the second cannot spoil the first
  int t = threadIdx.x;
  tree[t] = value;
  for (int stride = kThreads / 2; stride >= 1; stride /= 2) {
    __syncthreads();  // this step reads what other threads wrote in the last one
    if (t < stride) tree[t] = Combine::of(tree[t], tree[t + stride]);
  }
  __syncthreads();  // every thread reads the root
  return tree[0];
}

__global__ void softmax_by_block(const float* in, float* out, int cols) {
  in += blockIdx.x * size_t(cols);
  out += blockIdx.x * size_t(cols);

  float top = -INFINITY, total = 0;
  for (int c = threadIdx.x; c < cols; c += kThreads) top = fmaxf(top, in[c]);
  top = across_block<Max>(top);
  for (int c = threadIdx.x; c < cols; c += kThreads) total += expf(in[c] - top);
  total = across_block<Sum>(total);
  for (int c = threadIdx.x; c < cols; c += kThreads) out[c] = expf(in[c] - top) / total;
}

void solve(const float* in, float* out, int rows, int cols) {
  softmax_by_block<<<rows, kThreads>>>(in, out, cols);
}
