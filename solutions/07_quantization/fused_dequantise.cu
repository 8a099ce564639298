// An embedding bag over an int8 table. A code becomes a float in the register that uses it, so
// only the rows that are named are read, at one byte for each value.
#include <cstdint>

constexpr int kThreads = 128, kBag = 8;

__global__ void add_rows(const int8_t* table, const float* scales, const int* tokens, float* out,
                         int width) {
  const size_t bag = blockIdx.x;
  for (int j = threadIdx.x; j < width; j += kThreads) {
    float sum = 0;
    for (int i = 0; i < kBag; ++i) {
      // Each term has its own scale, so unlike in a matrix product it cannot wait until the end.
      const size_t token = tokens[bag * kBag + i];
      sum += float(table[token * width + j]) * scales[token];
    }
    out[bag * width + j] = sum;
  }
}

void solve(const int8_t* table, const float* scales, const int* tokens, float* out,
           int /*vocabulary*/, int bags, int width) {
  add_rows<<<bags, kThreads>>>(table, scales, tokens, out, width);
}
