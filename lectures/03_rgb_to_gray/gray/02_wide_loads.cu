// Move 16 bytes with each instruction.
//
// Sixteen pixels are exactly three 16-byte loads and one 16-byte store. The thread takes them
// apart in its registers, which costs no memory traffic.
// The same bytes move as before, in a sixteenth of the requests, and that reaches the limit.
#include <cstddef>

constexpr int kThreads = 256;
constexpr int kPixels = 16;

// The alignment is what allows the compiler to copy one of these in a single instruction.
struct alignas(16) Chunk {
  unsigned char bytes[16];
};

__device__ unsigned char luma(unsigned char r, unsigned char g, unsigned char b) {
  return 0.2989f * r + 0.5870f * g + 0.1140f * b;
}

__global__ void to_gray(const unsigned char* rgb, unsigned char* gray, size_t n) {
  size_t first = (blockIdx.x * size_t(blockDim.x) + threadIdx.x) * kPixels;
  if (first + kPixels > n) {  // fewer than 16 are left: go byte by byte
    for (size_t i = first; i < n; ++i) gray[i] = luma(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2]);
    return;
  }

  const Chunk* source = reinterpret_cast<const Chunk*>(rgb + 3 * first);
  Chunk in[3] = {source[0], source[1], source[2]};
  auto byte = [&](int k) { return in[k / 16].bytes[k % 16]; };

  Chunk out;
#pragma unroll  // with every index a constant, the arrays can live in registers
  for (int p = 0; p < kPixels; ++p)
    out.bytes[p] = luma(byte(3 * p), byte(3 * p + 1), byte(3 * p + 2));
  *reinterpret_cast<Chunk*>(gray + first) = out;
}

void solve(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  size_t n = size_t(width) * height;
  size_t per_block = kThreads * kPixels;
  to_gray<<<(n + per_block - 1) / per_block, kThreads>>>(rgb, gray, n);
}
