// For experiments that time something when there is a GPU, and say "skipped" when there is not.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>

#include "device/cuda_check.cuh"
#ifndef LAB_EMULATED_RUNTIME
#include "timing/stopwatch.cuh"
#endif

namespace lab {

// In microseconds, each run from a cold L2. On the emulator nothing runs.
template <class Work>
std::optional<double> median_time([[maybe_unused]] Work work) {
#ifdef LAB_EMULATED_RUNTIME
  return {};
#else
  static Stopwatch stopwatch;
  const SampleRequest request{[](void* context) { (*static_cast<Work*>(context))(); }, &work, true,
                              false};
  work();
  std::array<double, 11> times;
  std::generate(times.begin(), times.end(), [&] { return stopwatch.sample(request).microseconds; });
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
#endif
}

// One column of a table, ten characters wide.
inline void print_time(std::optional<double> microseconds) {
  microseconds ? printf(" %6.1f us", *microseconds) : printf(" %9s", "skipped");
}

}  // namespace lab
