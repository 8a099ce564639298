// Members to which no reference binds. A card's shift by the whole width leaves nothing, or the
// sign.
#include <cassert>

struct Flags {
  unsigned low : 4, high : 20;
  int offset : 8;
  __device__ void raise(int n) { high <<= n; }
};

struct __attribute__((packed)) Packed {
  char tag;
  int values[2];
};

__global__ void kernel(int one, int width) {
  Flags flags[2] = {{1, 1, -8}, {3, 5, -8}};
  flags[0].low <<= one + 1;
  flags[0].offset >>= one;
  flags[0].raise(one);
  assert(flags[0].low == 4 && flags[0].high == 2 && flags[0].offset == -4);
  flags[one].low <<= width;
  flags[one].high >>= width;
  flags[one].offset >>= width;
  assert(flags[1].low == 0 && flags[1].high == 0 && flags[1].offset == -1);

  Packed packed{0, {1, 2}};
  assert(packed.values[one] == 2);
}

int main() {
  kernel<<<1, 1>>>(1, 32);
  return cudaDeviceSynchronize();
}
