// Prunes to 2:4 with no sorting: a weight stays unless two others beat it.

constexpr int kThreads = 256;

__global__ void prune(float* weights, int groups) {
  const size_t group = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (group >= groups) return;
  float* four = weights + 4 * group;
  // Six comparisons, each with exactly one loser, so ties cannot keep three or one.
  int losses[4] = {};
  for (int later = 1; later < 4; ++later) {
    for (int earlier = 0; earlier != later; ++earlier) {
      ++losses[fabsf(four[earlier]) >= fabsf(four[later]) ? later : earlier];
    }
  }
  for (int i = 0; i < 4; ++i) four[i] = losses[i] >= 2 ? 0 : four[i];
}

void solve(float* weights, int groups) {
  prune<<<(groups + kThreads - 1) / kThreads, kThreads>>>(weights, groups);
}
