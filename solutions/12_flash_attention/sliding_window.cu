// Sliding-window attention: the mask becomes the bounds of the loop.
#include <cmath>

constexpr int kD = 32;

__global__ void attend(const float* q, const float* k, const float* v, float* out, float* lse,
                       int window) {
  int query = blockIdx.x, lane = threadIdx.x;
  float mine = q[size_t(query) * kD + lane] * rsqrtf(kD);
  float top = -INFINITY, total = 0, sum = 0;

  // The online softmax takes keys in any order, so walk back from the query until either runs out.
  for (int back = 0; back < min(window, query + 1); ++back) {
    size_t at = size_t(query - back) * kD + lane;
    float score = mine * k[at];
    for (int flip = 16; flip >= 1; flip /= 2) score += __shfl_xor_sync(0xffffffff, score, flip);
    float new_top = fmaxf(top, score), shrink = expf(top - new_top);
    total = total * shrink + expf(score - new_top);
    sum = sum * shrink + expf(score - new_top) * v[at];
    top = new_top;
  }
  out[size_t(query) * kD + lane] = sum / total;
  lse[query] = top + logf(total);  // the same in every lane
}

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int tokens,
           int window) {
  attend<<<tokens, kD>>>(q, k, v, out, lse, window);
}
