// Read each row in long runs, and ask for four rows before using any.
//
// mma.sync does not know what its rows mean. Here eight of them are eight neighbouring groups of
// one row of weights, so a warp's load is 512 bytes in a line. Column g of B holds the part of x
// that group g needs, and the sums that matter lie on the diagonal. Blocks are small and short, so
// the SMs finish together.
// lab: needs sm_80
#include "unpack.cuh"

constexpr int kRows = 4,
              kWarps = 4;  // up to so many warps share the rows, and take turns along them

__global__ void __launch_bounds__(32 * kWarps, 8)
    gemv(const uint4* weights, const bf16* scales, const uint4* x, bf16* y, int rows, int groups) {
  __shared__ float partial[kWarps][kRows];
  // Lanes 4g to 4g + 3 cover group g in every row, four words each. Lane t of them adds up row t.
  const int warp = threadIdx.x / 32, g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
  const int top = blockIdx.x * kRows;

  float total = 0;
#pragma unroll 1
  for (int first = 8 * warp; first < groups; first += blockDim.x / 4) {
    const int group = min(first + g, groups - 1);  // past an edge, the last one is read again
    const auto in_row = [&](int r) { return size_t(min(top + r, rows - 1)) * groups + group; };
    uint4 codes[kRows], xs[4];
    for (int r = 0; r < kRows; ++r) codes[r] = stream(&weights[4 * in_row(r) + t]);
    const float scale = scales[in_row(t)];
    for (int w = 0; w < 4; ++w) xs[w] = x[16 * group + 4 * t + w];

    float mine = 0;
#pragma unroll
    for (int r = 0; r < kRows; r += 2) {
      float sums[4] = {};
      multiply(sums, codes[r].x, codes[r + 1].x, xs[0]);
      multiply(sums, codes[r].y, codes[r + 1].y, xs[1]);
      multiply(sums, codes[r].z, codes[r + 1].z, xs[2]);
      multiply(sums, codes[r].w, codes[r + 1].w, xs[3]);
      // Lane t has columns 2t and 2t + 1, so of these four lanes, number g / 2 has the diagonal.
      const float upper = __shfl_sync(0xffffffff, g % 2 == 0 ? sums[0] : sums[1], g / 2, 4);
      const float lower = __shfl_sync(0xffffffff, g % 2 == 0 ? sums[2] : sums[3], g / 2, 4);
      if (t == r) mine = upper;
      if (t == r + 1) mine = lower;
    }
    if (first + g < groups) total += scale * mine;
  }

  for (int flip = 4; flip < 32; flip *= 2) total += __shfl_xor_sync(0xffffffff, total, flip);
  if (g == 0) partial[warp][t] = total;
  __syncthreads();  // every warp has left its share of each row
  if (const int row = threadIdx.x; row < kRows && top + row < rows) {
    float sum = 0;
    for (int w = 0; w < kWarps; ++w) sum += w < blockDim.x / 32 ? partial[w][row] : 0;
    y[top + row] = bf16(sum);
  }
}

void solve(const uint32_t* weights, const bf16* scales, const bf16* x, bf16* y, int rows,
           int cols) {
  // A row of five runs takes two turns. Three warps then do as well as four, and leave room for
  // more.
  const int runs = (cols + 1023) / 1024, turns = (runs + kWarps - 1) / kWarps;
  const int warps = (runs + turns - 1) / turns;
  gemv<<<(rows + kRows - 1) / kRows, 32 * warps>>>(reinterpret_cast<const uint4*>(weights), scales,
                                                   reinterpret_cast<const uint4*>(x), y, rows,
                                                   cols / 128);
}
