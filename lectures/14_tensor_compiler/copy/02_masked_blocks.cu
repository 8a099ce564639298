// Triton's view: say what one program does with a block of elements.
//
// The guard has become a mask, a block of bools. The kernel no longer mentions threads, so the
// length of a block and the number of threads are free to be chosen apart, and by a search.
#include "../blocks.cuh"

constexpr int kLength = 1024;  // lab: tune 512 1024 2048 4096
constexpr int kThreads = 256;  // lab: tune 128 256 512

__global__ void copy_by_block(const float* in, float* out, size_t n) {
  auto offsets = arange<kLength, kThreads>() + program_id() * kLength;
  auto mask = offsets < n;
  store(out, offsets, load(in, offsets, mask), mask);
}

void solve(const float* in, float* out, size_t n) {
  copy_by_block<<<(n - 1) / kLength + 1, kThreads>>>(in, out, n);
}
