// A merge that takes the exponential only of numbers that are at most 0.
#include <cmath>

__global__ void merge_in(float* out, float* lse, const float* new_out, const float* new_lse,
                         int d) {
  size_t row = blockIdx.x, i = row * d + threadIdx.x;
  float mine = lse[row], theirs = new_lse[row];
  __syncthreads();  // every thread has read the old lse

  // Factor out the larger of the two, whichever it is. exp() of the gap may underflow, harmlessly.
  float merged = fmaxf(mine, theirs) + log1pf(expf(-fabsf(theirs - mine)));
  out[i] = out[i] * expf(mine - merged) + new_out[i] * expf(theirs - merged);
  lse[row] = merged;
}

void solve(float* out, float* lse, const float* new_out, const float* new_lse, int rows, int d) {
  merge_in<<<rows, d>>>(out, lse, new_out, new_lse, d);
}
