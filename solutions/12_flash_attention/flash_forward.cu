// Grouped-query flash attention: a warp for each query, and tiles of keys shared by the block.
#include <cmath>

constexpr int kD = 32;     // so a warp can take a query, with a lane for each column
constexpr int kTile = 16;  // queries in a block, and keys in a tile

__global__ void attend(const float* q, const float* k, const float* v, float* out, int group,
                       int tokens) {
  __shared__ float2 tile[kTile][kD];  // a key's column and its value's
  int lane = threadIdx.x, warp = threadIdx.y, head = blockIdx.y;

  // A warp past the end must still load and meet the barriers, so it repeats the last query.
  int query = min(int(blockIdx.x) * kTile + warp, tokens - 1);
  size_t own = (size_t(head) * tokens + query) * kD + lane;
  size_t shared_head = size_t(head / group) * tokens * kD + lane;
  float mine = q[own] * rsqrtf(kD), top = -INFINITY, total = 0, sum = 0;

  for (int first = 0; first < tokens; first += kTile) {
    int count = min(kTile, tokens - first);
    size_t at = shared_head + size_t(first + warp) * kD;
    if (warp < count) tile[warp][lane] = {k[at], v[at]};
    __syncthreads();  // each warp loaded one key, and reads them all
    for (int j = 0; j < count; ++j) {
      float2 pair = tile[j][lane];
      float score = mine * pair.x;
      for (int gap = 16; gap >= 1; gap /= 2) score += __shfl_xor_sync(0xffffffff, score, gap);
      float rise = fmaxf(score - top, 0);  // infinite at the first key, which wipes the zeros
      top = fmaxf(top, score);
      total = total * expf(-rise) + expf(score - top);
      sum = sum * expf(-rise) + expf(score - top) * pair.y;
    }
    __syncthreads();  // nobody overwrites a key that another warp still needs
  }
  out[own] = sum / total;
}

void solve(const float* q, const float* k, const float* v, float* out, int heads, int group,
           int tokens) {
  attend<<<dim3((tokens + kTile - 1) / kTile, heads), dim3(kD, kTile)>>>(q, k, v, out, group,
                                                                         tokens);
}
