// One thread for each pair of points.
//
// Slow: a thread is started, works out its indices and loads six floats, all for one store. And
// the threads of every other row load the same point of b again.
// lab: needs m <= 65535
#include <cstddef>

constexpr int kThreads = 256;

__device__ float3 point(const float* points, size_t i) {
  return {points[3 * i], points[3 * i + 1], points[3 * i + 2]};
}

__device__ float squared_distance(float3 p, float3 q) {
  float x = p.x - q.x, y = p.y - q.y, z = p.z - q.z;
  return x * x + y * y + z * z;
}

__global__ void distances(const float* a, const float* b, float* out, int n) {
  size_t i = blockIdx.y, j = blockIdx.x * kThreads + threadIdx.x;
  if (j < n) out[i * n + j] = squared_distance(point(a, i), point(b, j));
}

void solve(const float* a, const float* b, float* out, int m, int n) {
  dim3 grid((n - 1) / kThreads + 1, m);
  distances<<<grid, kThreads>>>(a, b, out, n);
}
