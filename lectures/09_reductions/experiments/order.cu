// the same numbers, added in another order
//
// Each fp32 addition rounds, so the sum depends on the order, and atomics arrive in whatever order
// the blocks happen to run. The emulator always runs them in the same order, so each run here also
// starts from a different block.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "device/cuda_check.cuh"

constexpr int kBlocks = 256, kThreads = 32, kRuns = 5;

__device__ float sum_of_segment(const float* in, int segment) {
  float value = in[segment * kThreads + threadIdx.x];
  for (int flip = 16; flip >= 1; flip /= 2) value += __shfl_xor_sync(0xffffffff, value, flip);
  return value;
}

__global__ void as_they_arrive(const float* in, float* total, int first) {
  float value = sum_of_segment(in, (first + blockIdx.x) % kBlocks);
  if (threadIdx.x == 0) atomicAdd(total, value);
}

__global__ void into_slots(const float* in, float* slots, int first) {
  int segment = (first + blockIdx.x) % kBlocks;
  float value = sum_of_segment(in, segment);
  if (threadIdx.x == 0) slots[segment] = value;
}

__global__ void add_slots(const float* slots, float* total) {
  float sum = 0;
  for (int i = 0; i < kBlocks; ++i) sum += slots[i];
  *total = sum;
}

int main() {
  std::vector<float> values(kBlocks * kThreads);
  double exact = 0;
  for (size_t i = 0; i < values.size(); ++i) exact += values[i] = float(i * 7919 % 1009) / 1009;
  lab::DeviceArray<float> in(values), slots(kBlocks), total(1);

  printf("run       atomics   fixed order\n");
  std::vector<float> fixed;
  for (int run = 0; run < kRuns; ++run) {
    lab::check(cudaMemset(total.data(), 0, sizeof(float)));
    as_they_arrive<<<kBlocks, kThreads>>>(in.data(), total.data(), 53 * run);
    float atomics = total.to_host()[0];
    into_slots<<<kBlocks, kThreads>>>(in.data(), slots.data(), 53 * run);
    add_slots<<<1, 1>>>(slots.data(), total.data());
    lab::check(cudaGetLastError());
    fixed.push_back(total.to_host()[0]);
    printf("%-5d %11.4f %13.4f\n", run + 1, atomics, fixed.back());
  }
  printf("fp64  %11.4f\n", exact);
  return std::count(fixed.begin(), fixed.end(), fixed[0]) == kRuns ? 0 : 1;
}
