// A sparse matrix times a vector, with a thread for each entry. Every thread has the same work,
// however uneven the rows are. The price is an atomic, and a third array to read.

constexpr int kThreads = 256;

__global__ void spmv(const int* row_of, const int* column_of, const float* values, const float* x,
                     float* y, int entries) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  // Any other thread may hold an entry of the same row.
  if (i < entries) atomicAdd(&y[row_of[i]], values[i] * x[column_of[i]]);
}

void solve(const int* row_of, const int* column_of, const float* values, const float* x, float* y,
           int rows, int entries) {
  cudaMemset(y, 0, rows * sizeof(float));  // this is also the answer for a row with no entries
  spmv<<<(entries + kThreads - 1) / kThreads, kThreads>>>(row_of, column_of, values, x, y, entries);
}
