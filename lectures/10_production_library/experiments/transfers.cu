// frames to the GPU and back, four ways
//
// The rungs are in transfers/. They start from host memory, so a clock on the host times them.
// GB/s counts both directions.
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "device/cuda_check.cuh"

// The library's calls are counted on their way to the runtime.
static int allocations, waits;
#define cudaMalloc(...) (++allocations, cudaMalloc(__VA_ARGS__))
#define cudaStreamSynchronize(stream) (++waits, cudaStreamSynchronize(stream))

#include "../transfers/02_pinned.cuh"
#include "../transfers/03_preallocated.cuh"
#include "../transfers/04_double_buffered.cuh"

constexpr size_t kFrames = 16, kEach = lab::kOnGpu ? 1280 * 720 : 301;

template <class Rung>
bool show(const char* name) {
  constexpr size_t kCount = kFrames * kEach;
  typename Rung::HostMemory in(kCount), out(kCount);
  for (size_t i = 0; i < kCount; ++i) in.data()[i] = float(i % 1009);
  std::fill_n(out.data(), kCount, 0.0f);

  std::vector<double> milliseconds(lab::kOnGpu ? 5 : 1);
  for (double& time : milliseconds) {
    allocations = waits = 0;
    const auto start = std::chrono::steady_clock::now();
    Rung::run({in.data(), out.data(), kFrames, kEach});
    time =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(milliseconds.begin(), milliseconds.end());
  const double median = milliseconds[milliseconds.size() / 2];

  const bool right = std::equal(in.data(), in.data() + kCount, out.data(),
                                [](float x, float y) { return y == 2 * x + 1; });
  printf("%-19s %-7s %11d %10d ", name, right ? "ok" : "WRONG", allocations, waits);
  if (lab::kOnGpu) {
    printf("%7.2f ms %8.1f\n", median, 2e-6 * sizeof(float) * kCount / median);
  } else {
    printf("%10s %8s\n", "skipped", "skipped");
  }
  return right;
}

int main() {
  printf("%zu frames of %zu floats\n", kFrames, kEach);
  printf("%-19s %-7s %11s %10s %10s %8s\n", "rung", "verdict", "allocations", "host waits", "time",
         "GB/s");
  bool right = show<Pageable>("01_pageable");
  right &= show<Pinned>("02_pinned");
  right &= show<Preallocated>("03_preallocated");
  right &= show<DoubleBuffered>("04_double_buffered");
  return right ? 0 : 1;
}
