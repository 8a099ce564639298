// A launch for each operation, as a framework would run it: see layers.cuh.
//
// Still slow: on a small batch each kernel is over almost before it starts, so five launches cost
// five times as much as one. On a large batch the activations go through memory four times.
#include "../scratch.cuh"
#include "layers.cuh"

void solve(const float* x, const float* w1, const float* w2, const float* w3, float* out,
           int batch) {
  five_launches(x, w1, w2, w3, scratch(size_t(batch) * (kFirst + kSecond)), out, batch, nullptr);
}
