// A class's own shift and a packed member's compile only as they were written.
#include <cassert>

struct __attribute__((packed)) Packed {
  char tag;
  unsigned word;
};

struct Log {
  int length;
  __device__ Log& operator<<(const char* text) {
    while (*text++ != 0) ++length;
    return *this;
  }
};

__global__ void kernel(Packed packed, int n) {
  packed.word <<= n;
  Log log{0};
  log << "two"
      << "words";
  assert(packed.word == 4 && log.length == 8);
}

int main() {
  kernel<<<1, 1>>>({0, 1}, 2);
  return cudaDeviceSynchronize();
}
