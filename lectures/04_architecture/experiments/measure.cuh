// What this lecture's experiments share.
#pragma once

#include <algorithm>
#include <vector>

#include "device/cuda_check.cuh"

inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  lab::check(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

#ifndef LAB_EMULATOR
#include "timing/stopwatch.cuh"

// The GPU's time for whatever `work` launches, from a cold L2.
template <class Work>
double median_microseconds(Work work) {
  static lab::Stopwatch stopwatch;
  const auto call = [](void* context) { (*static_cast<Work*>(context))(); };
  work();  // the first launch also loads the kernel
  std::vector<double> times(9);
  for (double& time : times) time = stopwatch.sample({call, &work, true, false}).microseconds;
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}
#endif
