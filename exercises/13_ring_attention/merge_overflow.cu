// Fix: a ring's merge that turns some rows into zeros and infinities.
//
// (out, lse) is the result so far, [rows][d] and [rows]. Merge the next block's
// result into it, in place. It worked until a model learned to put nearly all
// of a query's attention on one late key. Every lse is finite.
#include <cmath>

__global__ void merge_in(float* out, float* lse, const float* new_out, const float* new_lse,
                         int d) {
  size_t row = blockIdx.x, i = row * d + threadIdx.x;
  float mine = lse[row], theirs = new_lse[row];
  __syncthreads();  // every thread has read the old lse

  float merged = mine + logf(1 + expf(theirs - mine));
  out[i] = out[i] * expf(mine - merged) + new_out[i] * expf(theirs - merged);
  lse[row] = merged;
}

void solve(float* out, float* lse, const float* new_out, const float* new_lse, int rows, int d) {
  merge_in<<<rows, d>>>(out, lse, new_out, new_lse, d);
}
