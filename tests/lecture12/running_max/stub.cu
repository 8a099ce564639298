// Fix: an attention pooling that returns NaN when all its scores are low.
//
// out[r] is the mean of values[c][r] over c, weighted by the softmax of
// scores[c][r]. A score of -INFINITY masks its value, and every r has at least
// one that is not masked. It passed its author's tests, on scores near zero.
#include <cfloat>
#include <cmath>

__global__ void pool(const float* scores, const float* values, float* out, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  float top = FLT_MIN, total = 0, sum = 0;
  for (int c = 0; c < cols; ++c) {
    size_t at = size_t(c) * rows + r;
    float score = scores[at];
    float new_top = fmaxf(top, score);
    float shrink = expf(top - new_top), weight = expf(score - new_top);
    total = total * shrink + weight;
    sum = sum * shrink + weight * values[at];
    top = new_top;
  }
  out[r] = sum / total;
}

void solve(const float* scores, const float* values, float* out, int rows, int cols) {
  pool<<<(rows + 63) / 64, 64>>>(scores, values, out, rows, cols);
}
