// Products with a matrix in compressed sparse rows: of single values, and of 32 x 32 blocks.
#include "problems/sparse_rows.hpp"

#include <climits>

#include "problems/bf16_products.hpp"

namespace lab {

SparseRows::SparseRows(Random& random, int64_t rows, int64_t cols, int64_t per_row) : starts{0} {
  if (per_row > cols) {
    throw UsageError("per_row = " + std::to_string(per_row) + " is more than the " +
                     std::to_string(cols) + " that a row has room for");
  }
  if (per_row > INT_MAX / rows || cols > INT_MAX) {
    throw UsageError("the matrix is too large for its 32-bit indices");
  }
  const int64_t spread = std::min(per_row, cols - per_row);
  columns.reserve(rows * per_row);
  for (int64_t row = 0, extra = 0; row < rows; ++row) {
    // Rows come in pairs, the second short by as much as the first is long. The second is the
    // shortest that a row can be, so every matrix that has room for one has an empty row.
    extra = row % 2 == 1      ? -extra
            : row + 1 == rows ? 0
            : row == 0        ? spread
                              : int64_t(random.below(2 * spread + 1)) - spread;
    for (int64_t i = 0, length = per_row + extra; i < length; ++i) {
      const int64_t low = i * cols / length, high = (i + 1) * cols / length;
      columns.push_back(int(low + random.below(high - low)));
    }
    starts.push_back(int(columns.size()));
  }
}

namespace {

std::vector<float> sparse_rows_values(const Case& one, Random& random, size_t count) {
  return one.data == "integers" ? random.integers(count) : random.uniform(count);
}

Call make_spmv(const Case& one, Random& random) {
  const int64_t rows = one.shape[0], cols = one.shape[1];
  SparseRows matrix(random, rows, cols, one.shape[2]);
  Call call;
  const auto starts = call.input("starts", std::move(matrix.starts));
  const auto columns = call.input("columns", std::move(matrix.columns));
  const auto values = call.input("values", sparse_rows_values(one, random, columns.size()));
  const auto x = call.input("x", sparse_rows_values(one, random, cols));
  call.output<float>("y", {rows}, [=](size_t row) {
    Sum sum;
    for (int i = starts[row]; i < starts[row + 1]; ++i) sum.add(double(values[i]) * x[columns[i]]);
    return one.data == "integers" ? exactly(sum.total()) : sum.expected();
  });
  call.scalar<int>("rows", rows);
  call.scalar<int>("cols", cols);
  call.scalar<int>("entries", columns.size());
  return call;
}

const ProblemRegistration kSpmv({
    .name = "spmv",
    .statement = "Set y to a sparse matrix times x. Row r has values[i] in column columns[i], for "
                 "i from starts[r] up to starts[r + 1].",
    .signature = "void solve(const int* starts, const int* columns, const float* values, "
                 "const float* x, float* y, int rows, int cols, int entries)",
    .dimensions = {"rows", "cols", "per_row"},
    .make = make_spmv,
    .cost =
        [](const Shape& size) {
          const double entries = double(size[0]) * double(size[2]);
          return Cost{8 * entries + 8 * double(size[0]) + 4 * double(size[1]), 2 * entries};
        },
    .cases = cases({{1, 1, 1}, {7, 65, 3}, {65, 200, 33}, {257, 31, 7}, {3, 1000, 1000}}),
    .large_cases = cases({{3001, 1003, 70}}, "integers"),
    .cpu_size = {512, 1024, 100},
    .gpu_size = {32'768, 8192, 512},
    .vendor = Vendor{"cuSPARSE", "spmv_cusparse.cu"},
});

constexpr int64_t kSparseBlock = 32;

Call make_block_sparse(const Case& one, Random& random) {
  const int64_t m = one.shape[0], k = one.shape[1], n = one.shape[2];
  require_multiple_of(kSparseBlock, "m", m, "the matrix is made of whole blocks");
  require_multiple_of(kSparseBlock, "k", k, "the matrix is made of whole blocks");
  const SparseRows pattern(random, m / kSparseBlock, k / kSparseBlock, one.shape[3]);
  const size_t stored = pattern.columns.size() * kSparseBlock * kSparseBlock;
  Call call;
  const auto starts = call.input("starts", pattern.starts);
  const auto columns = call.input("columns", pattern.columns);
  const auto blocks = call.input("blocks", sparse_rows_values(one, random, stored));
  const auto b = call.input("b", sparse_rows_values(one, random, k * n));
  const auto reference = [=](size_t i) {
    const size_t strip = i / n / kSparseBlock, row = i / n % kSparseBlock;
    Sum sum;
    for (int64_t block = starts[strip]; block < starts[strip + 1]; ++block) {
      for (int64_t j = 0; j < kSparseBlock; ++j) {
        sum.add(double(blocks[(block * kSparseBlock + row) * kSparseBlock + j]) *
                b[(columns[block] * kSparseBlock + j) * n + i % n]);
      }
    }
    return one.data == "integers" ? exactly(sum.total()) : sum.expected();
  };
  call.output<float>("c", {m, n}, reference).most_compared = affordable_outputs(m * n, k);
  call.scalar<int>("m", m);
  call.scalar<int>("n", n);
  return call;
}

const ProblemRegistration kBlockSparse({
    .name = "block_sparse",
    .statement =
        "Set c (m x n) to a sparse matrix of 32 x 32 blocks times b. Strip s of 32 rows "
        "has blocks[i] at block column columns[i], for i from starts[s] up to starts[s + 1].",
    .signature = "void solve(const int* starts, const int* columns, const float* blocks, "
                 "const float* b, float* c, int m, int n)",
    .dimensions = {"m", "k", "n", "per_row"},
    .make = make_block_sparse,
    .cost =
        [](const Shape& size) {
          const double stored = double(size[0]) * double(size[3]) * kSparseBlock;
          const auto n = double(size[2]);
          return Cost{4 * (stored + n * (double(size[0]) + double(size[1]))), 2 * stored * n};
        },
    .cases = cases({{32, 32, 1, 1}, {96, 160, 7, 2}, {64, 64, 129, 1}}),
    .large_cases = cases({{160, 320, 257, 3}}, "integers"),
    .cpu_size = {64, 256, 128, 2},
    .gpu_size = {4096, 4096, 4096, 16},
});

}  // namespace
}  // namespace lab
