// A decimal constant takes the type of its instruction.
#include <cassert>

__global__ void kernel(float x, double y) {
  asm("fma.rn.f32 %0, %0, 1.5, -0.25;" : "+f"(x));
  asm("add.f64 %0, %0, 0.1;" : "+d"(y));
  assert(x == 2.75F && y == 2 + 0.1);
}

int main() {
  kernel<<<1, 1>>>(2, 2);
  return cudaDeviceSynchronize();
}
