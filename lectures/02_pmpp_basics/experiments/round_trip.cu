// a whole program: allocate, copy in, add, copy out, free
//
// A ladder is handed device pointers. Here the data starts and ends on the host, and the bytes
// that cross between the two are as many as the kernel touches, over a much slower road.
#include <chrono>
#include <cstdio>
#include <vector>

#include "../vector_add/02_grid.cu"
#include "device/cuda_check.cuh"

using lab::check;
using lab::kOnGpu;

constexpr size_t kCount = kOnGpu ? 1 << 24 : 1 << 14, kBytes = kCount * sizeof(float);

// Prints the time since the last step, once the GPU has caught up.
class Steps {
 public:
  explicit Steps(bool shown) : shown_(shown) {}

  void done(const char* name, size_t bytes, const char* road) {
    check(cudaDeviceSynchronize());
    std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start_;
    if (shown_) printf("%-10s %10zu  %-16s", name, bytes, road);
    if (shown_ && kOnGpu) printf("%7.2f ms\n", time.count());
    if (shown_ && !kOnGpu) printf("%10s\n", "skipped");
    start_ = std::chrono::steady_clock::now();
  }

 private:
  bool shown_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

void add_on_gpu(const float* a, const float* b, float* c, Steps steps) {
  float *device_a, *device_b, *device_c;
  check(cudaMalloc(&device_a, kBytes));
  check(cudaMalloc(&device_b, kBytes));
  check(cudaMalloc(&device_c, kBytes));
  steps.done("allocate", 0, "");

  check(cudaMemcpy(device_a, a, kBytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device_b, b, kBytes, cudaMemcpyHostToDevice));
  steps.done("copy in", 2 * kBytes, "host to device");

  solve(device_a, device_b, device_c, kCount);
  check(cudaGetLastError());  // a launch returns nothing, so ask whether it was accepted
  steps.done("add", 3 * kBytes, "on the device");

  check(cudaMemcpy(c, device_c, kBytes, cudaMemcpyDeviceToHost));
  steps.done("copy out", kBytes, "device to host");

  for (float* pointer : {device_a, device_b, device_c}) check(cudaFree(pointer));
  steps.done("free", 0, "");
}

int main() {
  std::vector<float> a(kCount), b(kCount), c(kCount);
  for (size_t i = 0; i < kCount; ++i) {
    a[i] = float(i % 1009);
    b[i] = -float(i % 251);
  }
  add_on_gpu(b.data(), b.data(), c.data(), Steps(false));  // a warm-up
  printf("%-10s %10s  %-16s%10s\n", "step", "bytes", "moved", "time");
  add_on_gpu(a.data(), b.data(), c.data(), Steps(true));

  for (size_t i = 0; i < kCount; ++i) {
    if (c[i] != a[i] + b[i]) return 1;
  }
  return 0;
}
