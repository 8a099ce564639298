// Write: prune weights to the 2:4 pattern, in place.
//
// In each group of four neighbours, keep the two of largest magnitude and set
// the other two to zero. Of equal magnitudes, the earlier one is kept, so that
// exactly two always are. There are 4 * groups weights.

constexpr int kThreads = 256;

__global__ void prune(float* weights, int groups) {
  // TODO: prune this thread's group.
}

void solve(float* weights, int groups) {
  prune<<<(groups + kThreads - 1) / kThreads, kThreads>>>(weights, groups);
}
