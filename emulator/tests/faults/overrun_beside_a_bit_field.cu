// A statement that keeps its shift as it was written loses none of its other checks.
#include "setup.cuh"

struct Flags {
  unsigned low : 4;
};

__global__ void kernel(float* out, int n) {
  Flags flags[1] = {};
  int counts[4] = {}, next = 0;
  flags[next++].low <<=  // across two lines
      counts[n];         // FAULT out-of-bounds element 4 of local `counts`
  *out = flags[0].low;
}

int main() { kernel<<<1, 1>>>(device_floats(1), 4); }
