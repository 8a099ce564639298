// Share a wide row among the blocks of a cluster.
//
// Each block holds a slice in registers, and raises it against its own maximum. Then the blocks
// send each other their maxima and totals, and each scales its slice to suit. The row is still read
// once.
// lab: needs sm_90a
#include "device/cuda_check.cuh"
#include "exchange.cuh"

namespace one_block {
#include "04_row_in_registers.cu"
}

constexpr int kPerWarp = 32 * 4 * Slice::kQuads;  // floats
constexpr int kWarps = 8;                         // in a block, unless that takes too many blocks
constexpr int kMostWarps = 16;

__global__ void __launch_bounds__(32 * kMostWarps, 2)
    softmax_on_cluster(const float* in, float* out, int cols, int blocks) {
  __shared__ Exchange exchange;
  if (blocks > 1) exchange.open(blocks);
  const size_t start = blockIdx.x / blocks * size_t(cols);
  Slice slice(in + start, cols, blockIdx.x % blocks);
  const Summary mine = slice.raise();
  const Summary row = blocks > 1 ? exchange.merge(mine, blocks) : mine;
  slice.store(out + start, __fdividef(__expf(mine.top - row.top), row.total));
}

void launch_clusters(const float* in, float* out, int rows, int cols) {
  const unsigned blocks = min((cols - 1) / (kWarps * kPerWarp) + 1, kMostBlocks);
  const unsigned warps = (cols - 1) / (blocks * kPerWarp) + 1;
  lab::check(
      cudaFuncSetAttribute(softmax_on_cluster, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {blocks, 1, 1};
  const cudaLaunchConfig_t config{rows * blocks, 32 * warps, 0, nullptr, &cluster, blocks > 1};
  lab::check(cudaLaunchKernelEx(&config, softmax_on_cluster, in, out, cols, int(blocks)));
}

void solve(const float* in, float* out, int rows, int cols) {
  // Rung 4 is as fast as a copy where a block holds the row as float4s, or a few warps as floats.
  const bool suits_one_block = cols <= (cols % 4 == 0 ? 16384 : 256);
  const bool fits = cols <= kMostBlocks * kMostWarps * kPerWarp;
  const bool aligned_alike = (uintptr_t(in) - uintptr_t(out)) % sizeof(float4) == 0;
  if (suits_one_block || !fits || !aligned_alike) return one_block::solve(in, out, rows, cols);
  launch_clusters(in, out, rows, cols);
}
