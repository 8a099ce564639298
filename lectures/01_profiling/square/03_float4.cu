// Move four floats with each instruction.
//
// The same bytes travel in a quarter of the requests, so four times as many can be on their way.
// The price: both pointers must be multiples of 16, as cudaMalloc's are, and the last one to three
// elements need a path of their own.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void square_float4(const float* in, float* out, size_t n) {
  size_t first = 4 * (blockIdx.x * size_t(blockDim.x) + threadIdx.x);
  if (first + 4 <= n) {
    float4 v = *reinterpret_cast<const float4*>(in + first);
    *reinterpret_cast<float4*>(out + first) =
        make_float4(v.x * v.x, v.y * v.y, v.z * v.z, v.w * v.w);
  } else {
    for (size_t i = first; i < n; ++i) out[i] = in[i] * in[i];
  }
}

// PyTorch calls this too, with a stream of its own: see ../pytorch/binding.cpp.
void launch_square(const float* in, float* out, size_t n, cudaStream_t stream) {
  size_t per_block = 4 * kThreads;
  square_float4<<<(n + per_block - 1) / per_block, kThreads, 0, stream>>>(in, out, n);
}

void solve(const float* in, float* out, int rows, int cols) {
  launch_square(in, out, size_t(rows) * cols, nullptr);  // the default stream
}
