// Causal attention, with a warp for each query and an online softmax over 32 keys at a time.
//
// First a lane takes a key, and scores it. Then a lane takes columns, and reads the 32 weights from
// shared memory. The largest score and the total are there at the end anyway, and give the lse.
#include <cmath>
#include <cstddef>

constexpr int kHeld = 4;  // columns for each lane

__device__ float warp_sum(float value) {
  for (int flip = 16; flip >= 1; flip /= 2) value += __shfl_xor_sync(0xffffffff, value, flip);
  return value;
}

__device__ float warp_max(float value) {
  for (int flip = 16; flip >= 1; flip /= 2)
    value = fmaxf(value, __shfl_xor_sync(0xffffffff, value, flip));
  return value;
}

__global__ void attend(const float* q, const float* k, const float* v, float* out, float* lse,
                       int tokens, int d) {
  __shared__ float weights[32];
  size_t row = blockIdx.x, head_start = row / tokens * tokens;
  int lane = threadIdx.x, seen = row % tokens + 1;

  float top = -INFINITY, total = 0, sums[kHeld] = {};
  for (int first = 0; first < seen; first += 32) {
    int count = min(32, seen - first);
    size_t start = (head_start + first) * d;
    float score = -INFINITY;
    if (lane < count) {
      float dot = 0;
      for (int c = 0; c < d; ++c) dot += q[row * d + c] * k[start + lane * d + c];
      score = dot * rsqrtf(d);
    }
    float new_top = fmaxf(top, warp_max(score));
    float shrink = expf(top - new_top), weight = expf(score - new_top);
    top = new_top;
    total = total * shrink + weight;  // this lane's part of it
    weights[lane] = weight;
    __syncthreads();  // every lane reads every weight
    for (int i = 0; i != kHeld; ++i) {
      sums[i] *= shrink;
      for (int j = 0, c = 32 * i + lane; c < d && j < count; ++j)
        sums[i] += weights[j] * v[start + j * d + c];
    }
    __syncthreads();  // and has done so before the next 32 replace them
  }
  total = warp_sum(total);
  for (int i = 0; i != kHeld; ++i) {
    if (32 * i + lane < d) out[row * d + 32 * i + lane] = sums[i] / total;
  }
  if (lane == 0) lse[row] = top + logf(total);
}

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int heads,
           int tokens, int d) {
  attend<<<heads * tokens, 32>>>(q, k, v, out, lse, tokens, d);
}
