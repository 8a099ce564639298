// Shifts by the whole width, where < and > also mean other things.
#include <cassert>

__global__ void child() {}

__global__ void kernel(unsigned one, unsigned width) {
  const bool is_less = one < width && one - 1 < width >> width;
  assert(!is_less);
  child<<<1, 1>>>();
  assert(one << width == 0);
}

int main() {
  kernel<<<1, 1>>>(1, 32);
  return cudaDeviceSynchronize();
}
