// `--ranks` in one process: lecture 17's ring adds up the ranks' gradients, a row for each rank.
// The first row is left holding their mean.
// lab: needs 8 devices
#include "../../17_collectives/all_reduce/02_ring.cu"  // NOLINT(bugprone-suspicious-include)

__global__ void divide(float* values, float divisor, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < n) values[i] /= divisor;
}

void solve(float* rows, int ranks, size_t n) {
  on_ranks(rows, rows, ranks, n, all_reduce);
  divide<<<unsigned((n + 255) / 256), 256>>>(rows, float(ranks), n);
}
