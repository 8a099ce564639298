// merging two partial results whose log-sum-exps are far apart
//
// The first has lse 0 and output 1; the second has lse `gap` and output 2. The textbook update is
// lse + log(1 + exp(other - lse)), and exp() overflows fp32 a little above 88.7.
#include <cstdio>

#include "../partial.cuh"
#include "device/cuda_check.cuh"

__global__ void merge_both_ways(float gap, float* results) {
  float lse = 0, merged = lse + logf(1 + expf(gap - lse));
  results[0] = merged;
  results[1] = 1 * expf(lse - merged) + 2 * expf(gap - merged);

  Partial partial{{1, 0, 0, 0}, lse, 1};
  partial.merge({{2, 0, 0, 0}, gap, 1});
  results[2] = partial.lse();
  results[3] = partial.out().x;
}

int main() {
  lab::DeviceArray<float> results(4);
  bool as_predicted = true;
  printf("           textbook       larger top first\n");
  printf("  gap      lse    out          lse    out\n");
  for (float gap : {-500.0F, 0.0F, 2.0F, 88.0F, 89.0F, 500.0F}) {
    merge_both_ways<<<1, 1>>>(gap, results.data());
    lab::check(cudaGetLastError());
    std::vector<float> got = results.to_host();
    printf("%5.0f %8.3f %6.3f %12.3f %6.3f\n", gap, got[0], got[1], got[2], got[3]);
    double lse = std::log1p(std::exp(double(gap))), out = 2 - std::exp(-lse);
    as_predicted &= std::isinf(got[0]) == (gap > 88.8F);
    as_predicted &= std::abs(got[2] - lse) < 1e-5 && std::abs(got[3] - out) < 1e-5;
  }
  return as_predicted ? 0 : 1;
}
