// A large bf16 matrix product with fp32 sums: the work that tensor cores are built for.
#include <fmt/format.h>

#include "problems/bf16_products.hpp"

namespace lab {

std::vector<Bf16> bf16_operand(const Case& one, Random& random, size_t count) {
  return narrowed<Bf16>(one.data == "integers" ? random.integers(count, 1) : random.uniform(count));
}

// A tensor core cuts its running sum off instead of rounding it, so its errors do not cancel as
// Sum assumes. Allow one last place for each 16 terms, on partial sums of up to four times the
// norm.
Expected Bf16Sum::expected(bool is_exact) const {
  if (is_exact) return exactly(Bf16(total_));
  Expected sum = within_roundings(total_, 8 * std::sqrt(count_) + count_ / 2, std::sqrt(squares_));
  sum.bound += kBf16Roundoff * (std::abs(total_) + sum.bound);
  return sum;
}

size_t affordable_outputs(int64_t outputs, int64_t terms) {
  constexpr int64_t kProducts = int64_t{1} << 26;
  return size_t(std::min(outputs, kProducts / terms + 1));
}

void require_multiple_of(int64_t unit, const std::string& name, int64_t size,
                         const std::string& reason) {
  if (size % unit == 0) return;
  throw UsageError(fmt::format("{} = {} must be a multiple of {}: {}", name, size, unit, reason));
}

namespace {

Call make_bf16_gemm(const Case& one, Random& random) {
  const int64_t m = one.shape[0], k = one.shape[1], n = one.shape[2];
  require_multiple_of(8, "k", k, "rows of a and b are read 16 bytes at a time");
  require_multiple_of(8, "n", n, "rows of c are written 16 bytes at a time");
  Call call;
  const auto a = call.input("a", bf16_operand(one, random, m * k));
  const auto b = call.input("b", bf16_operand(one, random, n * k));
  Argument& c = call.output<Bf16>("c", {m, n}, [=](size_t i) {
    const Bf16 *row = &a[i / n * k], *column = &b[i % n * k];
    Bf16Sum sum;
    for (int64_t j = 0; j < k; ++j) sum.add(bf16_value(row[j]) * bf16_value(column[j]));
    return sum.expected(one.data == "integers");
  });
  c.most_compared = affordable_outputs(m * n, k);
  call.scalar<int>("m", m);
  call.scalar<int>("k", k);
  call.scalar<int>("n", n);
  return call;
}

const ProblemRegistration kBf16Gemm({
    .name = "bf16_gemm",
    .statement = "Set c (m x n) to a (m x k) times the transpose of b (n x k), adding in fp32. "
                 "k and n are multiples of 8.",
    .signature = "void solve(const __nv_bfloat16* a, const __nv_bfloat16* b, __nv_bfloat16* c, "
                 "int m, int k, int n)",
    .dimensions = {"m", "k", "n"},
    .make = make_bf16_gemm,
    .cost =
        [](const Shape& size) {
          const auto m = double(size[0]), k = double(size[1]), n = double(size[2]);
          return Cost{2 * (m * k + n * k + m * n), 2 * m * k * n};
        },
    // With the emulator's four SMs, the last rung takes the second line to each of its kernels: few
    // rows, whole and split; a split k; persistent blocks; and pairs of them.
    .cases = cases({{1, 8, 8}, {7, 72, 24}, {129, 8, 16}}) + cases({{65, 264, 72}}, "integers") +
             cases({{3, 8, 264}, {3, 392, 8}, {63, 392, 8}, {65, 8, 520}, {65, 72, 200}}),
    // Past a cluster's tile both ways, and more than one lap of the longest ring. Then each of the
    // last rung's other tiles.
    .large_cases = cases({{257, 24, 264}, {127, 584, 120}}, "integers") +
                   cases({{65, 8, 136}, {65, 8, 200}, {65, 16, 264}, {65, 200, 264}, {257, 8, 8}}) +
                   cases({{65, 8, 584}, {65, 8, 648}, {65, 8, 712}, {257, 8, 200}, {257, 8, 216}}) +
                   cases({{257, 8, 232}, {257, 16, 232}, {257, 8, 248}, {257, 16, 248}}) +
                   cases({{65, 2056, 72}, {65, 2056, 136}}),
    .cpu_size = {128, 256, 128},
    .gpu_size = {4096, 4096, 4096},
    .vendor = Vendor{"cuBLAS", "bf16_gemm_cublas.cu"},
});

}  // namespace
}  // namespace lab
