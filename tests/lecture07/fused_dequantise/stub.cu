// Optimise: an embedding bag that turns its whole table back into floats.
//
// Row b of `out` is the sum of the 8 table rows that bag b's tokens name.
// The table is int8, with a scale for each row. This is right, but it moves
// more bytes than a table of floats would have. Write nothing except `out`.
#include <cstdint>

constexpr int kThreads = 128, kBag = 8;

__global__ void dequantise(const int8_t* table, const float* scales, float* wide, int width) {
  const size_t row = blockIdx.x;
  for (int j = threadIdx.x; j < width; j += kThreads) {
    wide[row * width + j] = float(table[row * width + j]) * scales[row];
  }
}

__global__ void add_rows(const float* wide, const int* tokens, float* out, int width) {
  const size_t bag = blockIdx.x;
  for (int j = threadIdx.x; j < width; j += kThreads) {
    float sum = 0;
    for (int i = 0; i < kBag; ++i) sum += wide[size_t(tokens[bag * kBag + i]) * width + j];
    out[bag * width + j] = sum;
  }
}

void solve(const int8_t* table, const float* scales, const int* tokens, float* out, int vocabulary,
           int bags, int width) {
  float* wide = nullptr;
  cudaMalloc(&wide, sizeof(float) * vocabulary * width);
  dequantise<<<vocabulary, kThreads>>>(table, scales, wide, width);
  add_rows<<<bags, kThreads>>>(wide, tokens, out, width);
  cudaFree(wide);
}
