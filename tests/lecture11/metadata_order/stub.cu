// Fix: a 2:4 compressor whose output the tensor cores would misread.
//
// Of each four values, the two largest in magnitude are kept. mma.sp wants them
// in the order of their columns, and the first one's position in the lowest
// two bits. Here each group's four bits have a byte to themselves. This kernel
// picks the right two, and then makes two mistakes.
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
  values[group] = {four[best], four[second]};
  positions[group] = best << 2 | second;
}

void solve(const float* dense, float* values, uint8_t* positions, int groups) {
  compress<<<(groups + kThreads - 1) / kThreads, kThreads>>>(
      dense, reinterpret_cast<float2*>(values), positions, groups);
}
