// Thread i takes account i.
//
// Slow: the two kinds of account alternate, so every warp holds both. It runs one loop with its odd
// lanes switched off, and then the other with its even lanes switched off.
#include <cstddef>

constexpr int kThreads = 256;
constexpr int kMonths = 360;

__global__ void compound(const float* growth, float* balance, size_t n) {
  size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i >= n) return;

  float factor = growth[i], money;
  if (i % 2 == 0) {  // one deposit, left to grow
    money = 1;
    for (int month = 0; month < kMonths; ++month) money *= factor;
  } else {  // a deposit every month
    money = 0;
    for (int month = 0; month < kMonths; ++month) money = money * factor + 1;
  }
  balance[i] = money;
}

void solve(const float* growth, float* balance, size_t n) {
  compound<<<(n + kThreads - 1) / kThreads, kThreads>>>(growth, balance, n);
}
