// A bf16 matrix product whose left side keeps two of every four values, stored compressed.
#include <array>

#include "problems/bf16_products.hpp"

namespace lab {
namespace {

// Each four bits are one of the six ways to keep two of four: the lower position in the low two.
std::vector<uint32_t> sparse_gemm_metadata(Random& random, size_t words) {
  constexpr std::array<uint32_t, 6> kPairs{0x4, 0x8, 0xc, 0x9, 0xd, 0xe};
  std::vector<uint32_t> metadata(words);
  for (uint32_t& word : metadata) {
    uint64_t choices = random.next();
    for (int i = 0; i < 8; ++i, choices /= 6) word |= kPairs[choices % 6] << 4 * i;
  }
  return metadata;
}

Call make_sparse_gemm(const Case& one, Random& random) {
  const int64_t m = one.shape[0], k = one.shape[1], n = one.shape[2];
  require_multiple_of(16, "m", m, "the metadata comes in patches of 16 x 64");
  require_multiple_of(64, "k", k, "the metadata comes in patches of 16 x 64");
  require_multiple_of(8, "n", n, "rows of c are written 16 bytes at a time");
  Call call;
  const auto values = call.input("values", bf16_operand(one, random, m * k / 2));
  const auto metadata = call.input("metadata", sparse_gemm_metadata(random, m * k / 32));
  const auto b = call.input("b", bf16_operand(one, random, n * k));
  const auto reference = [=](size_t i) {
    const size_t row = i / n;
    Bf16Sum sum;
    for (int64_t kept = 0; kept < k / 2; ++kept) {
      const uint32_t word =
          metadata[row / 16 * k / 2 + kept / 32 * 32 + row % 8 * 4 + kept / 8 % 4];
      const size_t column = kept / 2 * 4 + (word >> (row / 8 % 2 * 16 + kept % 8 * 2) & 3);
      sum.add(bf16_value(values[row * k / 2 + kept]) * bf16_value(b[i % n * k + column]));
    }
    return sum.expected(one.data == "integers");
  };
  call.output<Bf16>("c", {m, n}, reference).most_compared = affordable_outputs(m * n, k);
  for (const auto& [name, size] : {std::pair{"m", m}, {"k", k}, {"n", n}})
    call.scalar<int>(name, size);
  return call;
}

Cost sparse_gemm_cost(const Shape& size) {
  const auto m = double(size[0]), k = double(size[1]), n = double(size[2]);
  // Operations are counted as for the dense product, so that the two rates can be compared.
  return {m * k + m * k / 8 + 2 * n * (k + m), 2 * m * k * n};
}

const ProblemRegistration kSparseGemm({
    .name = "sparse_gemm",
    .statement =
        "Set c (m x n) to a 2:4 sparse matrix (m x k) times the transpose of b (n x k), adding in "
        "fp32. `values` (m x k/2) holds what was kept. `metadata` is [m/16][k/64][8][4]: word "
        "[g][t] of a patch has two bits for each value kept from columns 16t to 16t + 15, row g in "
        "its low half and row g + 8 in its high half. n is a multiple of 8.",
    .signature = "void solve(const __nv_bfloat16* values, const uint32_t* metadata, "
                 "const __nv_bfloat16* b, __nv_bfloat16* c, int m, int k, int n)",
    .dimensions = {"m", "k", "n"},
    .make = make_sparse_gemm,
    .cost = sparse_gemm_cost,
    .cases = cases({{16, 64, 8}, {144, 64, 24}, {16, 64, 136}}) +
             cases({{48, 256, 24}}, "integers"),
    .large_cases = cases({{272, 64, 264}, {112, 576, 120}}, "integers"),
    .cpu_size = {128, 64, 128},
    .gpu_size = {4096, 4096, 4096},
});

}  // namespace
}  // namespace lab
