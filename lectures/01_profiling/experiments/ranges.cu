// the three rungs in named ranges, for a profiler to look at
//
// An NVTX range gives a name to a stretch of host code, and to the launches within it. Nsight
// Systems draws ranges on its timeline, and Nsight Compute can pick kernels by them. With no
// profiler attached they cost next to nothing.
#include <nvtx3/nvToolsExt.h>

#include <cstddef>
#include <cstdio>
#include <vector>

#include "device/cuda_check.cuh"

// Each rung defines `solve`, so each gets a namespace.
namespace blocks_2d {
#include "../square/01_blocks_2d.cu"
}
namespace flat {
#include "../square/02_flat.cu"
}
namespace wide {
#include "../square/03_float4.cu"
}

#ifdef LAB_EMULATOR
constexpr int kRows = 50, kCols = 52;
#else
constexpr int kRows = 4000, kCols = 4100;
#endif

struct Range {
  explicit Range(const char* name) { nvtxRangePushA(name); }
  Range(const Range&) = delete;
  ~Range() { nvtxRangePop(); }
};

using Solve = void (*)(const float*, float*, int, int);

bool run(const char* name, Solve solve, const std::vector<float>& values) {
  lab::DeviceArray<float> in(values), out(values.size());
  lab::check(cudaMemset(out.data(), 0xff, out.size() * sizeof(float)));  // NaN until written
  {
    Range range(name);
    solve(in.data(), out.data(), kRows, kCols);
    lab::check(cudaGetLastError());
    lab::check(cudaDeviceSynchronize());  // or the range would end before the kernel does
  }
  Range range("check");
  std::vector<float> squares = out.to_host();
  size_t right = 0;
  for (size_t i = 0; i < values.size(); ++i) right += squares[i] == values[i] * values[i];
  printf("range %-10s %zu of %zu squares are right\n", name, right, values.size());
  return right == values.size();
}

int main() {
  std::vector<float> values(kRows * kCols);
  for (size_t i = 0; i < values.size(); ++i) values[i] = float(i % 1009) - 504;
  bool fine = run("blocks_2d", blocks_2d::solve, values);
  fine &= run("flat", flat::solve, values);
  fine &= run("float4", wide::solve, values);
  return fine ? 0 : 1;
}
