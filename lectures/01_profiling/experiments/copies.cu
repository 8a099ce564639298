// copies to and from pageable and pinned memory
//
// The GPU's copy engine can reach only host memory that is pinned, so that the system cannot move
// it. Ordinary, pageable memory goes through a pinned buffer of the driver's, and the CPU has to
// do that part. `done` says whether cudaMemcpyAsync had finished the copy when it returned.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "device/cuda_check.cuh"

using lab::check;
using lab::kOnGpu;

constexpr size_t kBytes = kOnGpu ? 64 << 20 : 64 << 10;

void show_copy(const char* name, void* to, const void* from, cudaMemcpyKind direction) {
  using Clock = std::chrono::steady_clock;
  check(cudaMemcpy(to, from, kBytes, direction));  // a warm-up
  check(cudaDeviceSynchronize());

  auto start = Clock::now();
  check(cudaMemcpyAsync(to, from, kBytes, direction));
  std::chrono::duration<double, std::micro> call = Clock::now() - start;
  bool done = cudaStreamQuery(nullptr) == cudaSuccess;
  check(cudaDeviceSynchronize());
  std::chrono::duration<double, std::micro> copy = Clock::now() - start;

  printf("%-20s %-4s ", name, done ? "yes" : "no");
  if (kOnGpu) {
    printf("%9.0f us %9.0f us %8.1f\n", call.count(), copy.count(), kBytes / copy.count() / 1e3);
  } else {
    printf("%12s %12s %8s\n", "skipped", "skipped", "skipped");
  }
}

int main() {
  std::vector<unsigned char> original(kBytes), pageable(kBytes);
  for (size_t i = 0; i < kBytes; ++i) original[i] = i % 251;
  unsigned char* pinned = nullptr;
  check(cudaMallocHost(&pinned, kBytes));
  lab::DeviceArray<unsigned char> first(kBytes), second(kBytes);

  // Each copy passes on what the last one delivered, so one comparison checks all four.
  printf("%-20s %-4s %12s %12s %8s\n", "copy", "done", "call takes", "copy takes", "GB/s");
  show_copy("pageable to device", first.data(), original.data(), cudaMemcpyHostToDevice);
  show_copy("device to pinned", pinned, first.data(), cudaMemcpyDeviceToHost);
  show_copy("pinned to device", second.data(), pinned, cudaMemcpyHostToDevice);
  show_copy("device to pageable", pageable.data(), second.data(), cudaMemcpyDeviceToHost);
  check(cudaFreeHost(pinned));
  return pageable == original ? 0 : 1;
}
