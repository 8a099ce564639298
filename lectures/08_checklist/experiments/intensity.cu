// more and more arithmetic on the same bytes
//
// Each element is read once and written once, with some multiply-adds in between. A kernel takes as
// long as the slower of its memory traffic and its arithmetic, so up to a point they are free.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "device/cuda_check.cuh"

#ifdef LAB_EMULATOR
constexpr int kQuads = 256;
#else
#include "timing/stopwatch.cuh"
constexpr int kQuads = 1 << 22;
#endif
constexpr int kThreads = 256;
constexpr double kModelBytesPerSecond = 3e12, kModelFlopsPerSecond = 60e12;

// `scale` is 1, but the compiler cannot know that.
template <int kSteps>
__global__ void multiply_add(const float4* in, float4* out, float scale) {
  int i = blockIdx.x * kThreads + threadIdx.x;
  float4 v = in[i];
#pragma unroll 64
  for (int step = 0; step < kSteps; ++step)
    v = make_float4(v.x * scale + 1, v.y * scale + 1, v.z * scale + 1, v.w * scale + 1);
  out[i] = v;
}

template <class Launch>
void print_speed(Launch launch, double bytes, double flops) {
#ifdef LAB_EMULATOR
  printf("  skipped: needs a GPU\n");
#else
  lab::Stopwatch stopwatch;
  const auto work = [](void* context) { (*static_cast<Launch*>(context))(); };
  std::vector<double> times(15);
  for (double& time : times) time = stopwatch.sample({work, &launch, true, false}).microseconds;
  std::sort(times.begin(), times.end());
  const double median = times[times.size() / 2];
  printf(" %7.1f %7.0f %8.1f\n", median, bytes / median / 1e3, flops / median / 1e6);
#endif
}

template <int kSteps>
bool show(const std::vector<float>& values, const lab::DeviceArray<float>& in) {
  lab::DeviceArray<float> out(in.size());
  const auto from = reinterpret_cast<const float4*>(in.data());
  const auto to = reinterpret_cast<float4*>(out.data());
  const auto launch = [=] { multiply_add<kSteps><<<kQuads / kThreads, kThreads>>>(from, to, 1); };
  launch();
  lab::check(cudaGetLastError());
  const bool right = std::equal(values.begin(), values.end(), out.to_host().begin(),
                                [](float before, float after) { return after == before + kSteps; });

  const double bytes = 8.0 * in.size(), flops = 2.0 * kSteps * in.size();
  const double memory = bytes / kModelBytesPerSecond, arithmetic = flops / kModelFlopsPerSecond;
  printf("%5d %10.2f  %-10s %8.1fx  %-7s", kSteps, flops / bytes,
         memory > arithmetic ? "memory" : "arithmetic", std::max(memory, arithmetic) / memory,
         right ? "ok" : "WRONG");
  print_speed(launch, bytes, flops);
  return right;
}

int main() {
  std::vector<float> values(4 * kQuads);
  for (size_t i = 0; i < values.size(); ++i) values[i] = float(i * 7919 % 1009) - 504;
  const lab::DeviceArray<float> in(values);

  printf("The model is a card with %.0f TB/s and %.0f TFLOP/s, which balance at %.0f FLOP/byte.\n",
         kModelBytesPerSecond / 1e12, kModelFlopsPerSecond / 1e12,
         kModelFlopsPerSecond / kModelBytesPerSecond);
  printf("                  model's      model's           measured\n");
  printf("steps  FLOP/byte  limit           time  verdict      us    GB/s  TFLOP/s\n");
  const bool right[] = {show<1>(values, in),  show<4>(values, in),   show<16>(values, in),
                        show<64>(values, in), show<256>(values, in), show<1024>(values, in)};
  return std::count(std::begin(right), std::end(right), false) == 0 ? 0 : 1;
}
