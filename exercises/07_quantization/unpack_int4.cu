// Write: unpack int4 weights that have a zero point.
//
// A byte holds two codes from 0 to 15, the first in its low four bits. Each 64
// weights share a scale and a zero point, and the zero points are packed in the
// same way. A weight is (code - zero point) * scale. n may be odd.
#include <cstdint>

constexpr int kThreads = 256, kGroup = 64;

__global__ void unpack(const uint8_t* packed, const float* scales, const uint8_t* zeros, float* out,
                       int n) {
  // TODO: work out one weight.
}

void solve(const uint8_t* packed, const float* scales, const uint8_t* zeros, float* out, int n) {
  // TODO: launch.
}
