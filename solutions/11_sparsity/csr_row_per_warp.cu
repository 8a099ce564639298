// Normalises the rows of a sparse matrix, with a warp to a row, so that lanes touch neighbours.

constexpr int kWarps = 4;

__global__ void normalise(const int* starts, const float* values, float* out, int rows) {
  const int row = blockIdx.x * kWarps + threadIdx.y;
  if (row >= rows) return;  // the whole warp leaves together
  const int mine = starts[row] + threadIdx.x, end = starts[row + 1];
  float squares = 0;
  for (int i = mine; i < end; i += 32) squares += values[i] * values[i];
  // Every lane needs the total, so exchange both ways instead of passing it down to lane 0.
  for (int flip = 16; flip >= 1; flip /= 2) squares += __shfl_xor_sync(0xffffffff, squares, flip);
  for (int i = mine; i < end; i += 32) out[i] = values[i] / sqrtf(squares);
}

void solve(const int* starts, const float* values, float* out, int rows) {
  normalise<<<(rows + kWarps - 1) / kWarps, dim3(32, kWarps)>>>(starts, values, out, rows);
}
