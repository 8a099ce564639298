// Write: a sparse matrix times a vector, from a list of coordinates.
//
// Entry i is values[i], at row_of[i] and column_of[i]. The entries come in no
// order, and a row may have none. Set y, which starts as garbage.

constexpr int kThreads = 256;

__global__ void spmv(const int* row_of, const int* column_of, const float* values, const float* x,
                     float* y, int entries) {
  // TODO: bring one entry's product to its row.
}

void solve(const int* row_of, const int* column_of, const float* values, const float* x, float* y,
           int rows, int entries) {
  // TODO: get y ready, and launch.
}
