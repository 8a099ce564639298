// The position of each row's largest score, through a swizzled tile of 64-byte rows.
#include <cmath>

constexpr int kRows = 768, kPieces = 4;  // a piece is a float4

// Eight lanes' 16-byte reads are served together, if they fall in eight different groups of four
// banks. Two rows span all 32 banks, so odd and even rows never collide. That leaves four pairs of
// rows to be told apart, by the four pieces.
__device__ int place(int row, int piece) { return row * kPieces + (piece ^ (row / 2 % kPieces)); }

__global__ void argmax_rows(const float4* in, int* out, int rows) {
  __shared__ float4 tile[kRows * kPieces];
  const int top = blockIdx.x * kRows, here = min(kRows, rows - top), t = threadIdx.x;
  for (int i = t; i < here * kPieces; i += kRows) {
    tile[place(i / kPieces, i % kPieces)] = in[size_t(top) * kPieces + i];
  }
  __syncthreads();  // each thread is about to read a row that four others wrote
  if (t >= here) return;

  float best = -INFINITY;
  int where = 0, column = 0;
  for (int piece = 0; piece < kPieces; ++piece) {
    const float4 v = tile[place(t, piece)];
    const float four[] = {v.x, v.y, v.z, v.w};
    for (const float value : four) {
      where = value > best ? column : where;
      best = fmaxf(best, value);
      ++column;
    }
  }
  out[top + t] = where;
}

void solve(const float* in, int* out, int rows) {
  argmax_rows<<<(rows + kRows - 1) / kRows, kRows>>>(reinterpret_cast<const float4*>(in), out,
                                                     rows);
}
