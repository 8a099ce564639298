// One kernel for any chain of steps.
//
// One variable cannot hold a value whose type changes, so the chain is a recursion and not a loop:
// apply the first step, and pass its result to the rest. The compiler inlines all of it.
#include <cstddef>

template <class T>
__device__ T through(T value) {
  return value;
}

template <class T, class First, class... Rest>
__device__ auto through(T value, const First& first, const Rest&... rest) {
  return through(first(value), rest...);
}

template <class In, class Out, class... Steps>
__global__ void transform_kernel(const In* in, Out* out, size_t n, Steps... steps) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < n) out[i] = through(in[i], steps...);
}

template <class In, class Out, class... Steps>
void transform(const In* in, Out* out, size_t n, Steps... steps) {
  constexpr int kThreads = 256;
  transform_kernel<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, out, n, steps...);
}
