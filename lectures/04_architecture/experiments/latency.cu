// what it costs to launch a kernel that does nothing
//
// A launch only puts work in a queue. The host pays to put it there, the GPU pays to take it out,
// and a host that waits for each one pays for the round trip as well.
#include <chrono>
#include <cstdio>

#include "timing/median.cuh"

#ifdef LAB_EMULATOR
__global__ void raise_flag(int* flag) { *flag = 1; }

// The emulator has no clock to offer, but it does have the queue.
int main() {
  lab::DeviceArray<int> flag(std::vector<int>{0});
  raise_flag<<<1, 1>>>(flag.data());
  bool pending = cudaStreamQuery(nullptr) == cudaErrorNotReady;
  printf("when the launch returns, the kernel is %s\n", pending ? "still queued" : "done");
  lab::check(cudaDeviceSynchronize());
  bool done = flag.to_host()[0] == 1;
  printf("after a synchronise, it %s\n", done ? "has run" : "has not run");
  printf("times skipped: they need a GPU\n");
  return pending && done ? 0 : 1;
}
#else
constexpr int kLaunches = 200;

__global__ void nothing() {}

double host_microseconds(bool wait_for_each) {
  auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < kLaunches; ++i) {
    nothing<<<1, 1>>>();
    if (wait_for_each) lab::check(cudaDeviceSynchronize());
  }
  std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  lab::check(cudaDeviceSynchronize());
  return taken.count() / kLaunches;
}

int main() {
  double on_gpu = *lab::median_time([] {
    for (int i = 0; i < kLaunches; ++i) nothing<<<1, 1>>>();
  });
  printf("%-40s %6.2f us\n", "the GPU, to run one from a full queue", on_gpu / kLaunches);
  printf("%-40s %6.2f us\n", "the host, to queue one", host_microseconds(false));
  printf("%-40s %6.2f us\n", "the host, to queue one and wait for it", host_microseconds(true));
}
#endif
