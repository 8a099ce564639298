// Fuse the operations: one kernel for each tensor.
//
// An element's four numbers are read once, updated in registers, and three are written back. That
// is the least traffic there can be.
// Still slow: most tensors are biases and norms of a few blocks, and each takes a whole launch.
#include "adamw.cuh"

__global__ void adamw(Tensor tensor, Step step) { update_chunk(tensor, blockIdx.x, step); }

void solve(float* params, const float* grads, float* means, float* squares,
           const size_t* host_sizes, int count, int steps) {
  const auto tensors = list_tensors(params, grads, means, squares, host_sizes, count);
  for (int step = 1; step <= steps; ++step) {
    for (const Tensor& tensor : tensors) {
      adamw<<<chunks_in(tensor.size), kThreads>>>(tensor, Step(step));
    }
  }
}
