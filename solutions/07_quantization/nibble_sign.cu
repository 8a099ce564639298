// Embeddings from a table of signed int4 codes.
#include <cstdint>

__global__ void look_up(const uint32_t* table, const float* scales, const int* tokens, float* out,
                        int width) {
  const size_t token = tokens[blockIdx.x];
  for (int j = threadIdx.x; j < width; j += 128) {
    const uint32_t word = table[(token * width + j) / 8];
    // A cast to int takes its sign from bit 31, which the mask had cleared. So move the nibble to
    // the top, where its own sign bit is the int's, and let a signed shift bring it back down.
    const int code = int(word << (28 - j % 8 * 4)) >> 28;
    out[blockIdx.x * size_t(width) + j] = float(code) * scales[token];
  }
}

void solve(const uint32_t* table, const float* scales, const int* tokens, float* out, int count,
           int width) {
  look_up<<<count, 128>>>(table, scales, tokens, out, width);
}
