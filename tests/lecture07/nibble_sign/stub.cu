// Fix: embeddings from an int4 table, of which half come out far too large.
//
// Row i of `out` is row tokens[i] of the table, times that row's scale. A word
// holds eight codes, the first in its low four bits. Unlike the lesson's, they
// are in two's complement, from -8 to 7. width is a multiple of 8.
#include <cstdint>

__global__ void look_up(const uint32_t* table, const float* scales, const int* tokens, float* out,
                        int width) {
  const size_t token = tokens[blockIdx.x];
  for (int j = threadIdx.x; j < width; j += 128) {
    const uint32_t word = table[(token * width + j) / 8];
    const int code = int(word >> (j % 8 * 4) & 15);
    out[blockIdx.x * size_t(width) + j] = float(code) * scales[token];
  }
}

void solve(const uint32_t* table, const float* scales, const int* tokens, float* out, int count,
           int width) {
  look_up<<<count, 128>>>(table, scales, tokens, out, width);
}
