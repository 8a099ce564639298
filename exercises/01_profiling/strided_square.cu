// Optimise: a square that fetches eight times the memory it needs.
//
// `in` is a view into a wider matrix, like x[:, :cols] in PyTorch: its rows
// start `stride` floats apart. `out` is dense. This kernel squares the view
// correctly. Keep it right, and bring 64 rows of 256 values from 16,384 sectors
// loaded and as many stored to at most 3,072 of each.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void square(const float* in, float* out, int rows, int cols, int stride) {
  // TODO: in one step of the loop, how far apart are the addresses of a warp's 32 threads?
  size_t row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  for (int col = 0; col < cols; ++col) {
    float x = in[row * stride + col];
    out[row * cols + col] = x * x;
  }
}

void solve(const float* in, float* out, int rows, int cols, int stride) {
  square<<<(rows + kThreads - 1) / kThreads, kThreads>>>(in, out, rows, cols, stride);
}
