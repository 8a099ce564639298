// Write: causal attention for training, which also saves each row's lse.
//
// q, k, v and out are [heads][tokens][d], and lse is [heads][tokens]. Query i
// sees keys 0 to i, with scores of q . k / sqrt(d). Its lse is the logarithm of
// the sum of exp(score) over those keys. d is anything from 1 to 128, and
// scores may be far from zero. Store nothing in global memory but out and lse.
#include <cmath>
#include <cstddef>

// TODO: a kernel, with a warp for each query.

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int heads,
           int tokens, int d) {
  // TODO: launch it.
}
