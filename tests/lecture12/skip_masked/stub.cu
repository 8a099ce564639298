// Optimise: attention over a padded batch that loads tiles nobody may see.
//
// The arrays are [batch][tokens][32], and 8 divides tokens. Query i of sequence
// b sees the keys up to i, but none from lengths[b] on, which is at least 1.
// This is right. For 64 tokens and lengths of 8, 24, 40 and 56, bring it from
// over 17,000 global load sectors down to at most 8,400.
#include <cmath>

constexpr int kD = 32, kTile = 8;

__global__ void attend(const float* q, const float* k, const float* v, const int* lengths,
                       float* out, int tokens) {
  __shared__ float keys[kTile * kD];
  __shared__ float values[kTile * kD];
  int t = threadIdx.x, first_query = blockIdx.x * kTile, query = first_query + t / kD;
  size_t sequence = blockIdx.y * size_t(tokens) * kD, own = sequence + first_query * kD + t;
  int length = lengths[blockIdx.y], seen = min(query + 1, length);
  float mine = q[own] * rsqrtf(kD), top = -INFINITY, total = 0, sum = 0;

  // TODO: which tiles does no query of this block see?
  for (int first = 0; first < tokens; first += kTile) {
    keys[t] = k[sequence + first * kD + t];
    values[t] = v[sequence + first * kD + t];
    __syncthreads();  // the tile is in
    for (int j = 0; j < min(kTile, seen - first); ++j) {
      float score = mine * keys[j * kD + t % kD];
      for (int flip = 1; flip != 32; flip *= 2) score += __shfl_xor_sync(0xffffffff, score, flip);
      float old_top = top;
      top = fmaxf(top, score);
      total = total * expf(old_top - top) + expf(score - top);
      sum = sum * expf(old_top - top) + expf(score - top) * values[j * kD + t % kD];
    }
    __syncthreads();  // everyone has finished with it
  }
  out[own] = sum / total;
}

void solve(const float* q, const float* k, const float* v, const int* lengths, float* out,
           int batch, int tokens) {
  attend<<<dim3(tokens / kTile, batch), kTile * kD>>>(q, k, v, lengths, out, tokens);
}
