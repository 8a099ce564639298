// Flash decoding: split the keys among blocks, and merge their results by log-sum-exp.
//
// It is the ring's merge, used to fill one card instead of to span several.
#include "../block_attend.cuh"
#include "device/scratch.cuh"

constexpr int kSplit = 128;  // keys for each block

__global__ void attend_split(const float* q, const float* k, const float* v, float* outs,
                             float* lses, int splits, int keys, int d) {
  size_t head = blockIdx.x / splits;
  int first = blockIdx.x % splits * kSplit;
  size_t start = (head * keys + first) * d;
  Partial result = block_attend(q + head * d, k + start, v + start, min(kSplit, keys - first), d);
  if (threadIdx.x < 32) store_row(outs + blockIdx.x * size_t(d), d, result.out());
  if (threadIdx.x == 0) lses[blockIdx.x] = result.lse();
}

__global__ void merge_splits(const float* outs, const float* lses, float* out, int splits, int d) {
  size_t head = blockIdx.x;
  Partial result;
#pragma unroll 4
  for (int s = threadIdx.x / 32; s < splits; s += kWarps)
    result.merge({load_row(outs + (head * splits + s) * d, d), lses[head * splits + s], 1});
  result = merge_warps(result);
  if (threadIdx.x < 32) store_row(out + head * d, d, result.out());
}

void solve(const float* q, const float* k, const float* v, float* out, int heads, int keys, int d) {
  static lab::Scratch<float> scratch;
  int splits = (keys + kSplit - 1) / kSplit;
  size_t partials = size_t(heads) * splits;
  float *outs = scratch.reserve(partials * (d + 1)), *lses = outs + partials * d;
  attend_split<<<unsigned(partials), kThreads>>>(q, k, v, outs, lses, splits, keys, d);
  merge_splits<<<heads, kThreads>>>(outs, lses, out, splits, d);
}
