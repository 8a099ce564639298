// Give the even accounts to the first half of the block, and the odd ones to the second.
//
// The `if` is still there, but the lanes of a warp all agree on it, so each warp runs one loop.
// The price: a warp now uses every second float of the sectors that it touches.
#include <cstddef>

constexpr int kThreads = 256;
constexpr int kMonths = 360;

__global__ void compound(const float* growth, float* balance, size_t n) {
  int kind = threadIdx.x / (kThreads / 2), place = threadIdx.x % (kThreads / 2);
  size_t i = blockIdx.x * size_t(kThreads) + 2 * place + kind;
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
