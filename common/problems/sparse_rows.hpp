// Random sparse matrices, for the problems and exercises of lecture 11.
#pragma once

#include "check/problem.hpp"

namespace lab {

// Compressed sparse rows: row r has the entries from starts[r] up to starts[r + 1].
struct SparseRows {
  // Exactly rows * per_row entries. Rows hold from none to twice the mean, in rising columns.
  SparseRows(Random& random, int64_t rows, int64_t cols, int64_t per_row);

  std::vector<int> starts, columns;
};

}  // namespace lab
