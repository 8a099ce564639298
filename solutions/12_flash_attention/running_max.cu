// Attention pooling that is right however low the scores are.
#include <cmath>

__global__ void pool(const float* scores, const float* values, float* out, int rows, int cols) {
  int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  // FLT_MIN is the smallest *positive* float. With a top near 0, scores below -104 all weigh 0.
  float top = -INFINITY, total = 0, sum = 0;
  for (int c = 0; c < cols; ++c) {
    size_t at = size_t(c) * rows + r;
    float score = scores[at];
    if (score == -INFINITY) continue;  // if it came first, top - new_top would be NaN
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
