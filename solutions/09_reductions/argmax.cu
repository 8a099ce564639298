// Where the largest value is: a reduction over (value, position) pairs.
#include <cmath>

constexpr int kThreads = 256;

struct Best {
  float value;
  int position;
};

// A tree compares in no particular order, so ties need a rule that does not depend on the order.
__device__ Best better(Best a, Best b) {
  return a.value > b.value || (a.value == b.value && a.position < b.position) ? a : b;
}

__global__ void argmax(const float* in, int* index, int n) {
  __shared__ Best best[kThreads];
  int t = threadIdx.x;

  // The value that changes nothing is 0 for a sum, but minus infinity for a maximum.
  Best mine{-INFINITY, n};
  for (int i = t; i < n; i += kThreads) mine = better(mine, {in[i], i});
  best[t] = mine;

  for (int stride = kThreads / 2; stride >= 1; stride /= 2) {
    __syncthreads();  // this step reads what other threads wrote in the last one
    if (t < stride) best[t] = better(best[t], best[t + stride]);
  }
  if (t == 0) *index = best[0].position;
}

void solve(const float* in, int* index, int n) { argmax<<<1, kThreads>>>(in, index, n); }
