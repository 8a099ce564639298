// Unpack two weights at a time, with no conversion, and let the tensor cores multiply.
//
// The bf16 number 128 has the bits 0x4300, and its last bit is worth 1. So 0x4300 | code is exactly
// 128 + code, and one mask and one subtraction turn two nibbles into two weights. mma.sync then
// takes 256 weights in one instruction. Most of what it computes is thrown away, at no cost.
// Still slow: a warp has only two loads in flight, each in eight short pieces.
// lab: needs sm_80
#include "unpack.cuh"

constexpr int kRows = 16, kWarps = 8;  // a block's warps share its rows, and take turns at groups

__global__ void __launch_bounds__(32 * kWarps)
    gemv(const uint4* weights, const bf16* scales, const uint4* x, bf16* y, int rows, int groups) {
  __shared__ float partial[4 * kWarps][kRows + 1];
  // Lanes 4g to 4g + 3 cover one group of rows g and g + 8, four words each. Past the last row,
  // that one is read again.
  const int warp = threadIdx.x / 32, g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
  const int top = blockIdx.x * kRows;
  const size_t upper = size_t(min(top + g, rows - 1)) * groups;
  const size_t lower = size_t(min(top + g + 8, rows - 1)) * groups;

  float upper_total = 0, lower_total = 0;
#pragma unroll 1
  for (int group = warp; group < groups; group += kWarps) {
    const uint4 u = stream(&weights[4 * (upper + group) + t]),
                l = stream(&weights[4 * (lower + group) + t]);
    const float upper_scale = scales[upper + group], lower_scale = scales[lower + group];
    // B has eight columns, so one load of x serves all four words: columns 2w and 2w + 1 hold what
    // word w needs. Those columns' sums arrive in the lanes with t = w.
    const uint4 mine = x[16 * group + 4 * t + g / 2];
    const uint32_t words[4][2] = {{u.x, l.x}, {u.y, l.y}, {u.z, l.z}, {u.w, l.w}};
#pragma unroll
    for (int w = 0; w < 4; ++w) {
      float sums[4] = {};
      multiply(sums, words[w][0], words[w][1], mine);
      if (t == w) upper_total += upper_scale * sums[0], lower_total += lower_scale * sums[2];
    }
  }

  partial[4 * warp + t][g] = upper_total;
  partial[4 * warp + t][g + 8] = lower_total;
  __syncthreads();  // every lane has left its share of two rows
  if (const int row = threadIdx.x; row < kRows && top + row < rows) {
    float total = 0;
    for (const auto& share : partial) total += share[row];
    y[top + row] = bf16(total);
  }
}

void solve(const uint32_t* weights, const bf16* scales, const bf16* x, bf16* y, int rows,
           int cols) {
  gemv<<<(rows + kRows - 1) / kRows, 32 * kWarps>>>(reinterpret_cast<const uint4*>(weights), scales,
                                                    reinterpret_cast<const uint4*>(x), y, rows,
                                                    cols / 128);
}
