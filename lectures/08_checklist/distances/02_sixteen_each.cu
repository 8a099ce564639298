// Keep a point of b in registers, and measure it against 16 points of a.
//
// Starting the thread and loading that point are paid for once in 16 outputs. The outputs lie down
// a column, so that at each step the warp still stores along a row.
// lab: needs m <= 1048560
#include <cstddef>

constexpr int kThreads = 256;
constexpr int kPerThread = 16;

__device__ float3 point(const float* points, size_t i) {
  return {points[3 * i], points[3 * i + 1], points[3 * i + 2]};
}

__device__ float squared_distance(float3 p, float3 q) {
  float x = p.x - q.x, y = p.y - q.y, z = p.z - q.z;
  return x * x + y * y + z * z;
}

__global__ void distances(const float* a, const float* b, float* out, int m, int n) {
  size_t j = blockIdx.x * kThreads + threadIdx.x;
  if (j >= n) return;

  float3 mine = point(b, j);
  for (int k = 0; k < kPerThread; ++k) {
    size_t i = blockIdx.y * kPerThread + k;
    if (i < m) out[i * n + j] = squared_distance(point(a, i), mine);
  }
}

void solve(const float* a, const float* b, float* out, int m, int n) {
  dim3 grid((n - 1) / kThreads + 1, (m - 1) / kPerThread + 1);
  distances<<<grid, kThreads>>>(a, b, out, m, n);
}
