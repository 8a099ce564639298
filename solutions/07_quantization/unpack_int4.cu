// Unpacks int4 weights with a zero point, which lets the 16 codes cover a range that is lopsided.
#include <cstdint>

constexpr int kThreads = 256, kGroup = 64;

// As an int, so that a difference of two can be negative.
__device__ int nibble(const uint8_t* bytes, int i) { return bytes[i / 2] >> (i % 2 * 4) & 15; }

__global__ void unpack(const uint8_t* packed, const float* scales, const uint8_t* zeros, float* out,
                       int n) {
  // A thread for each weight, not each byte: then an odd n needs no special case.
  const int i = blockIdx.x * kThreads + threadIdx.x, group = i / kGroup;
  if (i < n) out[i] = float(nibble(packed, i) - nibble(zeros, group)) * scales[group];
}

void solve(const uint8_t* packed, const float* scales, const uint8_t* zeros, float* out, int n) {
  unpack<<<(n + kThreads - 1) / kThreads, kThreads>>>(packed, scales, zeros, out, n);
}
