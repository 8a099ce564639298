// One kernel for each operation on each tensor, as an eager framework runs it.
//
// Each line of the formula is an elementwise kernel that reads its operands from memory and writes
// its result back.
// Still slow: eight launches for each tensor, and 20 trips to memory for each element.
#include "adamw.cuh"

template <class Operation>
__global__ void each(size_t size, Operation operation) {
  const size_t i = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (i < size) operation(i);
}

void update(Tensor t, float* divisor, Step step) {
  const auto launch = [&](auto operation) {
    each<<<(t.size + kThreads - 1) / kThreads, kThreads>>>(t.size, operation);
  };
  launch([=] __device__(size_t i) { t.param[i] *= float(1 - kRate * kDecay); });
  launch([=] __device__(size_t i) { t.mean[i] += float(1 - kBeta1) * (t.grad[i] - t.mean[i]); });
  launch([=] __device__(size_t i) { t.square[i] *= float(kBeta2); });
  launch([=] __device__(size_t i) { t.square[i] += float(1 - kBeta2) * t.grad[i] * t.grad[i]; });
  launch([=] __device__(size_t i) { divisor[i] = sqrtf(t.square[i]); });
  launch([=] __device__(size_t i) { divisor[i] *= step.unbias; });
  launch([=] __device__(size_t i) { divisor[i] += float(kEpsilon); });
  launch([=] __device__(size_t i) { t.param[i] -= step.rate * t.mean[i] / divisor[i]; });
}

// Room for one tensor's intermediate results, kept between calls as a framework's allocator would.
float* scratch(size_t size) {
  static float* memory = nullptr;
  static size_t room = 0;
  if (size > room) {
    cudaFree(memory);
    cudaMalloc(&memory, size * sizeof(float));
    room = size;
  }
  return memory;
}

void solve(float* params, const float* grads, float* means, float* squares,
           const size_t* host_sizes, int count, int steps) {
  const auto tensors = list_tensors(params, grads, means, squares, host_sizes, count);
  for (int step = 1; step <= steps; ++step) {
    for (const Tensor& tensor : tensors) update(tensor, scratch(tensor.size), Step(step));
  }
}
