// Optimise: row norms of a sparse matrix, read a thread to a row.
//
// out[i] is values[i] divided by the Euclidean length of its row, as in
// normalising the word counts of documents. Row r is the entries from starts[r]
// up to starts[r + 1], and may be empty. This is right, but it loads and stores
// a whole sector for each float.

constexpr int kThreads = 128;

__global__ void normalise(const int* starts, const float* values, float* out, int rows) {
  const int row = blockIdx.x * kThreads + threadIdx.x;
  if (row >= rows) return;
  const int begin = starts[row], end = starts[row + 1];
  float squares = 0;
  for (int i = begin; i < end; ++i) squares += values[i] * values[i];
  for (int i = begin; i < end; ++i) out[i] = values[i] / sqrtf(squares);
}

void solve(const int* starts, const float* values, float* out, int rows) {
  normalise<<<(rows + kThreads - 1) / kThreads, kThreads>>>(starts, values, out, rows);
}
