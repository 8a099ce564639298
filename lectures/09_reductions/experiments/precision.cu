// counting to 20,000,000 by adding 1
//
// Once a total is so large that its neighbours are 2 apart, adding 1 rounds back to where it was.
#include <cuda_fp16.h>

#include <cstdio>

#include "device/cuda_check.cuh"

constexpr int kCount = 20'000'000;

template <class Total>
__global__ void one_total(float* out, int count) {
  Total total = 0.0f;
  for (int i = 0; i < count; ++i) total += Total(1.0f);
  *out = total;
}

// Kahan's way: work out what each addition lost, and add it back next time.
__global__ void compensated(float* out, int count) {
  float total = 0, lost = 0;
  for (int i = 0; i < count; ++i) {
    float term = 1.0f + lost;
    float next = total + term;
    lost = term - (next - total);
    total = next;
  }
  *out = total;
}

// What every reduction does anyway: many small totals, added at the end.
__global__ void many_totals(float* out, int count) {
  float total = 0;
  for (int i = threadIdx.x; i < count; i += 32) total += 1.0f;
  for (int flip = 16; flip >= 1; flip /= 2) total += __shfl_xor_sync(0xffffffff, total, flip);
  if (threadIdx.x == 0) *out = total;
}

bool show(const char* method, void (*kernel)(float*, int), int threads, int count, float theory) {
  lab::DeviceArray<float> out(1);
  kernel<<<1, threads>>>(out.data(), count);
  lab::check(cudaGetLastError());
  float total = out.to_host()[0];
  printf("%-20s %10d %10.0f  %s\n", method, count, total,
         total == float(count) ? "exact" : "stuck");
  return total == theory;
}

int main() {
  printf("%-20s %10s %10s\n", "method", "ones", "total");
  bool as_predicted = show("one fp16 total", one_total<half>, 1, 5000, 1 << 11);
  as_predicted &= show("one fp32 total", one_total<float>, 1, kCount, 1 << 24);
  as_predicted &= show("fp32, Kahan", compensated, 1, kCount, kCount);
  as_predicted &= show("fp32, 32 totals", many_totals, 32, kCount, kCount);
  return as_predicted ? 0 : 1;
}
