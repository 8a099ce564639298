// Write: attention in which each token sees only the last few.
//
// q, k, v and out are [tokens][32]. Query i sees itself and the window - 1 keys
// before it, as far as there are any. Scale the scores by 1 / sqrt(32), and set
// lse[i] to the log of the softmax's denominator. The work must grow with
// tokens x window, not with tokens x tokens.
#include <cmath>

constexpr int kD = 32;

__global__ void attend(const float* q, const float* k, const float* v, float* out, float* lse,
                       int window) {
  // TODO: one query, with a lane for each column.
}

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int tokens,
           int window) {
  attend<<<tokens, kD>>>(q, k, v, out, lse, window);
}
