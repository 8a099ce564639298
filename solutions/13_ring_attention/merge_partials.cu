// Merging partial results is a softmax over their log-sum-exps, with their outputs as the values.
#include <cmath>

__global__ void merge(const float* outs, const float* lses, float* out, float* lse, int parts,
                      int rows, int d) {
  size_t row = blockIdx.x, column = threadIdx.x, end = size_t(parts) * rows;
  float top = -INFINITY, total = 0, sum = 0;
  for (size_t at = row; at < end; at += rows) top = fmaxf(top, lses[at]);
  for (size_t at = row; at < end; at += rows) {
    float weight = expf(lses[at] - top);
    total += weight;
    if (weight > 0) sum += weight * outs[at * d + column];  // 0 times NaN would still be NaN
  }
  out[row * d + column] = sum / total;
  lse[row] = top + logf(total);  // the same in every thread
}

void solve(const float* outs, const float* lses, float* out, float* lse, int parts, int rows,
           int d) {
  merge<<<rows, d>>>(outs, lses, out, lse, parts, rows, d);  // d is at most 1,024
}
