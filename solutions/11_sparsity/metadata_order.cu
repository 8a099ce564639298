// A 2:4 compressor whose pairs are in the order that mma.sp::ordered_metadata is promised.
#include <cstdint>

constexpr int kThreads = 256;

__global__ void compress(const float* dense, float2* values, uint8_t* positions, int groups) {
  const size_t group = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (group >= groups) return;
  const float* four = dense + 4 * group;

  int best = 0, second = 1;
  for (int i = 1; i < 4; ++i) {
    const float size = fabsf(four[i]);
    if (size > fabsf(four[best])) {
      second = best;
      best = i;
    } else if (size > fabsf(four[second])) {
      second = i;
    }
  }
  // The search found them by size, but they are stored by column. Values and positions must agree.
  const int low = min(best, second), high = max(best, second);
  values[group] = {four[low], four[high]};
  // First means lowest, so written as a binary number the pair reads backwards: (0, 1) is 0b0100.
  positions[group] = low | high << 2;
}

void solve(const float* dense, float* values, uint8_t* positions, int groups) {
  compress<<<(groups + kThreads - 1) / kThreads, kThreads>>>(
      dense, reinterpret_cast<float2*>(values), positions, groups);
}
