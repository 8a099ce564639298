// 2:4, from dense weights to the tensor cores
//
// Prunes a matrix, compresses it, and gives it to the mma.sp rung. That must match the pruned
// matrix exactly; what is lost is lost in the pruning.
// lab: needs sm_80, 75 KB shared
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>

#include "../sparse_gemm/02_mma_sp.cu"  // NOLINT(bugprone-suspicious-include)
#include "device/cuda_check.cuh"

constexpr int kM = 32, kK = 64, kN = 8;

struct Compressed {
  // Keeps the two largest magnitudes of each four, and zeroes the others in `matrix`.
  explicit Compressed(std::vector<int>& matrix) {
    for (int first = 0; first < kM * kK; first += 4) {
      int* four = &matrix[first];
      int order[] = {0, 1, 2, 3};
      std::stable_sort(order, order + 4, [&](int i, int j) { return abs(four[i]) > abs(four[j]); });
      four[order[2]] = four[order[3]] = 0;
      const auto [low, high] = std::minmax(order[0], order[1]);
      values.insert(values.end(), {bf16(float(four[low])), bf16(float(four[high]))});

      const int row = first / kK, column = first % kK;
      const int word = (row / 16 * (kK / 64) + column / 64) * 32 + row % 8 * 4 + column % 64 / 16;
      metadata[word] |= uint32_t(low | high << 2) << (row % 16 / 8 * 16 + column % 16);
    }
  }
  std::vector<bf16> values;
  std::vector<uint32_t> metadata = std::vector<uint32_t>(kM * kK / 32);
};

int main() {
  std::mt19937 bits(1);
  std::vector<int> dense(size_t{kM} * kK);
  std::vector<bf16> b(size_t{kN} * kK);
  for (int& value : dense) {
    value = int(bits() % 10);
    value -= int(bits() % 10);
  }
  for (bf16& value : b) value = bf16(float(bits() % 3) - 1);
  std::vector<int> pruned = dense;
  const Compressed compressed(pruned);

  const auto show = [](const char* label, auto cell) {
    printf("%-10s", label);
    for (int j = 0; j < 16; ++j) printf(j % 4 == 0 ? " |%3s" : "%3s", cell(j).c_str());
    printf("\n");
  };
  show("dense", [&](int j) { return std::to_string(dense[j]); });
  show("pruned", [&](int j) { return pruned[j] != 0 ? std::to_string(pruned[j]) : "."; });
  const auto kept = [](int j) { return j / 4 * 2 + j % 4 - 2; };
  show("values", [&](int j) {
    return j % 4 < 2 ? "" : std::to_string(int(float(compressed.values[kept(j)])));
  });
  show("positions", [&](int j) {
    return j % 4 < 2 ? "" : std::to_string(compressed.metadata[0] >> 2 * kept(j) & 3);
  });
  printf("as 16 bits: 0x%04x\n", compressed.metadata[0] & 0xffff);

  const lab::DeviceArray<bf16> values(compressed.values), device_b(b), c(size_t{kM} * kN);
  const lab::DeviceArray<uint32_t> metadata(compressed.metadata);
  solve(values.data(), metadata.data(), device_b.data(), c.data(), kM, kK, kN);
  lab::check(cudaGetLastError());
  const std::vector<bf16> got = c.to_host();
  const auto percent_from = [&](const std::vector<int>& matrix) {
    double wrong = 0, whole = 0;
    for (int i = 0; i < kM * kN; ++i) {
      double exact = 0;
      for (int j = 0; j < kK; ++j) exact += matrix[i / kN * kK + j] * double(b[i % kN * kK + j]);
      wrong += std::pow(float(got[i]) - exact, 2), whole += exact * exact;
    }
    return 100 * std::sqrt(wrong / whole);
  };
  printf("mma.sp is %.0f%% from the pruned product, and %.0f%% from the dense one\n",
         percent_from(pruned), percent_from(dense));
  return percent_from(pruned) == 0 ? 0 : 1;
}
