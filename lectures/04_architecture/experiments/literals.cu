// what a missing f costs
//
// 0.999 is a double, so x * 0.999 converts x to fp64, multiplies there, and converts back to fit
// in a float. It rounds differently too, which is why the compiler may not do it in fp32 for you.
#include <cstdio>

#include "timing/median.cuh"

#ifdef LAB_EMULATOR
constexpr int kCount = 1024;
#else
constexpr int kCount = 1 << 22;
#endif
constexpr int kThreads = 256, kSteps = 256;

__global__ void with_floats(float* out) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  float x = i;
  for (int step = 0; step < kSteps; ++step) x = x * 0.999f + 0.1f;
  out[i] = x;
}

__global__ void with_doubles(float* out) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  float x = i;
  for (int step = 0; step < kSteps; ++step) x = x * 0.999 + 0.1;
  out[i] = x;
}

float show(const char* formula, size_t width, void (*kernel)(float*)) {
  lab::DeviceArray<float> out(kCount);
  auto launch = [&] { kernel<<<kCount / kThreads, kThreads>>>(out.data()); };
  launch();
  float result = out.to_host()[1000];
  printf("%-20s %7s%zu %12.4f", formula, "fp", 8 * width, result);
  auto time = lab::median_time(launch);
  time ? printf(" %8.1f us\n", *time) : printf(" %11s\n", "skipped");
  return result;
}

int main() {
  printf("%-20s %9s %12s %11s\n", "256 times", "done in", "from 1000", "time");
  float narrow = show("x * 0.999f + 0.1f", sizeof(float() * 0.999f + 0.1f), with_floats);
  float wide = show("x * 0.999 + 0.1", sizeof(float() * 0.999 + 0.1), with_doubles);
  return narrow != wide ? 0 : 1;
}
