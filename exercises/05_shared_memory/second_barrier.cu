// Fix: ranks that come out wrong once there are more than 64 scores.
//
// ranks[i] should be how many of the n scores are higher than scores[i]. Each
// block walks through all the scores, a tile at a time. It passed its author's
// tests, which all fitted in one tile.
constexpr int kTile = 64;

__global__ void rank_scores(const float* scores, int* ranks, int n) {
  __shared__ float tile[kTile];
  int t = threadIdx.x, i = blockIdx.x * kTile + t;
  float mine = i < n ? scores[i] : 0;

  int higher = 0;
  for (int start = 0; start < n; start += kTile) {
    int count = min(kTile, n - start);
    if (t < count) tile[t] = scores[start + t];
    __syncthreads();
    for (int j = 0; j < count; ++j) higher += tile[j] > mine;
  }
  if (i < n) ranks[i] = higher;
}

void solve(const float* scores, int* ranks, int n) {
  rank_scores<<<(n + kTile - 1) / kTile, kTile>>>(scores, ranks, n);
}
