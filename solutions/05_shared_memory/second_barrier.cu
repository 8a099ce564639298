// Each score's rank. A tile that is used again needs a barrier on both sides of its reads.
constexpr int kTile = 64;

__global__ void rank_scores(const float* scores, int* ranks, int n) {
  __shared__ float tile[kTile];
  int t = threadIdx.x, i = blockIdx.x * kTile + t;
  float mine = i < n ? scores[i] : 0;

  int higher = 0;
  for (int start = 0; start < n; start += kTile) {
    int count = min(kTile, n - start);
    if (t < count) tile[t] = scores[start + t];
    __syncthreads();  // no reading until the tile is full
    for (int j = 0; j < count; ++j) higher += tile[j] > mine;
    __syncthreads();  // no refilling while a slower warp is still reading
  }
  if (i < n) ranks[i] = higher;
}

void solve(const float* scores, int* ranks, int n) {
  rank_scores<<<(n + kTile - 1) / kTile, kTile>>>(scores, ranks, n);
}
