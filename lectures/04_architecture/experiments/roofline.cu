// more and more arithmetic on the same bytes
//
// Each float is loaded, put through some multiply-adds, and stored: 8 bytes, and 2 operations for
// each step. At first the steps are free, because the kernel is waiting for memory anyway.
#include <cstdio>

#include "timing/median.cuh"

#ifdef LAB_EMULATOR
constexpr int kQuads = 256;
#else
constexpr int kQuads = 1 << 24;
#endif
constexpr int kThreads = 256;

template <int kSteps>
__global__ void iterate(const float4* in, float4* out, float factor) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  float4 v = in[i];
#pragma unroll 64
  for (int step = 0; step < kSteps; ++step) {
    v = {fmaf(v.x, factor, 1), fmaf(v.y, factor, 1), fmaf(v.z, factor, 1), fmaf(v.w, factor, 1)};
  }
  out[i] = v;
}

// With a factor of 1, the result counts the steps that were really taken.
template <int kSteps>
bool show(const lab::DeviceArray<float4>& in, lab::DeviceArray<float4>& out) {
  auto launch = [&] { iterate<kSteps><<<kQuads / kThreads, kThreads>>>(in.data(), out.data(), 1); };
  double bytes = 32.0 * kQuads, operations = 8.0 * kSteps * kQuads;
  printf("%5d %10.2f", kSteps, operations / bytes);
  launch();
  if (auto time = lab::median_time(launch)) {
    printf(" %9.0f %9.1f\n", bytes / *time / 1e3, operations / *time / 1e6);
  } else {
    printf(" %9s %9s\n", "skipped", "skipped");
  }
  float4 last;
  lab::check(cudaMemcpy(&last, out.data() + kQuads - 1, sizeof last, cudaMemcpyDeviceToHost));
  return last.w == kSteps;
}

int main() {
  lab::DeviceArray<float4> in(kQuads), out(kQuads);
  lab::check(cudaMemset(in.data(), 0, kQuads * sizeof(float4)));
  printf("steps  FLOP/byte      GB/s   TFLOP/s\n");
  bool counted = show<1>(in, out) && show<4>(in, out) && show<16>(in, out) && show<32>(in, out) &&
                 show<64>(in, out) && show<128>(in, out) && show<256>(in, out) &&
                 show<1024>(in, out);
  return counted ? 0 : 1;
}
