// Write: the cube of each element.
//
// Set out[i] to in[i] * in[i] * in[i] for each i below n. n may be anything
// from 1 to many millions.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void cube(const float* in, float* out, size_t n) {
  // TODO: find this thread's element, and cube it if there is one.
}

void solve(const float* in, float* out, size_t n) {
  // TODO: launch enough blocks of kThreads threads.
}
