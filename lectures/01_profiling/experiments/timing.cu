// five ways to time a kernel wrongly, each above the right way
//
// A launch only puts work in a queue. Each row says how often the host waited for that queue, and
// whether the work was done when the time was read. The emulator queues work as a GPU does, so
// those two columns hold there too; its times would mean nothing, and are left out.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "../square/03_float4.cu"
#include "device/cuda_check.cuh"

using lab::check;
using lab::kOnGpu;

constexpr size_t kLarge = kOnGpu ? 1 << 26 : 1 << 12, kTiny = 256;
constexpr int kLaunches = 100, kSamples = kOnGpu ? 21 : 1;

struct Reading {
  double microseconds;  // for each launch
  int waits;
  bool done;
};

struct Square {
  lab::DeviceArray<float> in{kLarge}, out{kLarge};
  void operator()(size_t n) const { launch_square(in.data(), out.data(), n, nullptr); }
};

struct Event {
  Event() { check(cudaEventCreate(&handle)); }
  Event(const Event&) = delete;
  ~Event() { cudaEventDestroy(handle); }
  cudaEvent_t handle;
};

enum class Wait { Never, AtTheEnd, EveryLaunch };

Reading by_host_clock(const Square& square, size_t n, int launches, Wait wait) {
  check(cudaDeviceSynchronize());  // earlier work is not ours to time
  int waits = 0;
  auto start = std::chrono::steady_clock::now();
  for (int i = 1; i <= launches; ++i) {
    square(n);
    if (wait == Wait::EveryLaunch || (wait == Wait::AtTheEnd && i == launches)) {
      check(cudaDeviceSynchronize());
      ++waits;
    }
  }
  std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  return {time.count() / launches, waits, cudaStreamQuery(nullptr) == cudaSuccess};
}

Reading by_events(const Square& square, size_t n, bool wait) {
  Event start, stop;
  float milliseconds = 0;
  check(cudaEventRecord(start.handle));
  square(n);
  check(cudaEventRecord(stop.handle));
  if (wait) check(cudaEventSynchronize(stop.handle));
  cudaError_t status = cudaEventElapsedTime(&milliseconds, start.handle, stop.handle);
  if (status == cudaErrorNotReady) {
    cudaGetLastError();  // this error is the lesson, and must not fail a later check
  } else {
    check(status);
  }
  return {1000.0 * milliseconds, wait ? 1 : 0, status == cudaSuccess};
}

// Reading other data pushes ours out of the cache. It is all zeros, so nothing is ever written.
__global__ void read_all(float* zeros, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < n && zeros[i] != 0) zeros[i] = 0;
}

// Keeps the GPU busy while the host queues what follows, so that the queueing is not timed.
__global__ void stall(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {
  }
}

// The median time of a kernel whose input and output together take a third of the L2 cache.
Reading with_cache(const Square& square, bool flush) {
  int l2_bytes = 0;
  check(cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, 0));
  size_t n = std::min(kLarge, l2_bytes / 6 / sizeof(float));
  std::vector<Reading> readings;
  for (int i = 0; i < kSamples; ++i) {
    square(n);
    if (flush) read_all<<<kLarge / kThreads, kThreads>>>(square.in.data(), kLarge);
    if (kOnGpu) stall<<<1, 1>>>(200'000);
    readings.push_back(by_events(square, n, true));
  }
  std::sort(readings.begin(), readings.end(),
            [](Reading a, Reading b) { return a.microseconds < b.microseconds; });
  return readings[kSamples / 2];
}

// A reading is as predicted if waiting finished the work. On a GPU, not waiting may finish it too.
bool show(const char* mistake, const char* method, Reading reading) {
  printf("%-13s %-30s %5d  %-4s ", mistake, method, reading.waits, reading.done ? "yes" : "no");
  if (kOnGpu) {
    printf("%9.1f us\n", reading.microseconds);
  } else {
    printf("%12s\n", "skipped");
  }
  return reading.waits > 0 ? reading.done : kOnGpu || !reading.done;
}

int main() {
  Square square;
  check(cudaMemset(square.in.data(), 0, kLarge * sizeof(float)));

  printf("%-13s %-30s %5s  %-4s %12s\n", "mistake", "method", "waits", "done", "per launch");
  bool fine = true;
  fine &= show("no warm-up", "the first launch", by_host_clock(square, kLarge, 1, Wait::AtTheEnd));
  fine &= show("", "the second launch", by_host_clock(square, kLarge, 1, Wait::AtTheEnd));
  fine &= show("no wait", "host clock alone", by_host_clock(square, kLarge, 1, Wait::Never));
  fine &= show("", "host clock, after a wait", by_host_clock(square, kLarge, 1, Wait::AtTheEnd));
  fine &= show("early read", "events, read at once", by_events(square, kLarge, false));
  fine &= show("", "events, read after a wait", by_events(square, kLarge, true));
  fine &= show("many waits", "tiny kernel, wait for each",
               by_host_clock(square, kTiny, kLaunches, Wait::EveryLaunch));
  fine &= show("", "tiny kernel, wait for the last",
               by_host_clock(square, kTiny, kLaunches, Wait::AtTheEnd));
  fine &= show("warm cache", "small data, still in L2", with_cache(square, false));
  fine &= show("", "small data, L2 flushed", with_cache(square, true));
  check(cudaGetLastError());
  return fine ? 0 : 1;
}
