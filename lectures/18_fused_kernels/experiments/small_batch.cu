// the MLP on a batch of 16, as the host sees it
//
// The ladder's timer leaves out the time that the host takes to queue a launch. At this size that
// is much of the cost, so here a clock on the host times a hundred passes in a row.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

#include "../mlp/widths.cuh"
#include "device/cuda_check.cuh"

namespace by_thread {
#include "../mlp/02_thread_per_sample.cu"
}
namespace by_block {
#include "../mlp/03_block_per_sample.cu"
}
#include "../mlp/04_graph.cu"

constexpr int kBatch = 16, kPasses = lab::kOnGpu ? 100 : 1;

template <class Work>
double median_us_a_pass(Work passes) {
  std::vector<double> times(lab::kOnGpu ? 11 : 1);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    passes();
    lab::check(cudaDeviceSynchronize());
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2] / kPasses;
}

int main() {
  std::vector<float> values(kFirst * kIn), first_answer;
  for (size_t i = 0; i < values.size(); ++i) values[i] = std::sin(float(i * i % 1009)) / 4;
  lab::DeviceArray<float> data(values), hidden(kBatch * (kFirst + kSecond)), out(kBatch * kOut);
  const float* w = data.data();  // large enough to serve as the input and as every layer
  bool agree = true;

  const auto show = [&](const char* name, auto pass) {
    lab::check(cudaMemset(out.data(), 0, out.size() * sizeof(float)));
    const auto passes = [&](cudaStream_t stream) {
      for (int i = 0; i < kPasses; ++i) pass(stream);
    };
    const double launched = median_us_a_pass([&] { passes(nullptr); });
    cudaGraphExec_t graph = record(passes);
    const double replayed = median_us_a_pass([&] { lab::check(cudaGraphLaunch(graph, nullptr)); });
    lab::check(cudaGraphExecDestroy(graph));
    lab::check(cudaGetLastError());

    const std::vector<float> answer = out.to_host();
    if (first_answer.empty()) first_answer = answer;
    const bool same = std::equal(answer.begin(), answer.end(), first_answer.begin(),
                                 [](float a, float b) { return std::abs(a - b) < 1e-5f; });
    agree &= same;
    printf("%-20s %-7s ", name, same ? "same" : "DIFFERS");
    lab::kOnGpu ? printf("%9.1f us %9.1f us\n", launched, replayed)
                : printf("%12s %12s\n", "skipped", "skipped");
  };

  printf("%-20s %-7s %12s %12s\n", "one pass", "answer", "launched", "in a graph");
  show("five launches", [&](cudaStream_t stream) {
    five_launches(w, w, w, w, hidden.data(), out.data(), kBatch, stream);
  });
  show("a thread a sample", [&](cudaStream_t stream) {
    by_thread::mlp_by_thread<<<1, kBatch, 0, stream>>>(w, w, w, w, out.data(), kBatch);
  });
  show("a block a sample", [&](cudaStream_t stream) {
    by_block::mlp_by_block<<<kBatch, by_block::kThreads, 0, stream>>>(w, w, w, w, out.data());
  });
  return agree ? 0 : 1;
}
