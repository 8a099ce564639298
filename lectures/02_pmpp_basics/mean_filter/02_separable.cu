// Add along the rows first, then add those sums down the columns.
//
// A window is 17 runs of 17 pixels, and each run is part of 17 windows. Adding each run once takes
// 17 + 17 loads for a pixel in place of 17 x 17. Dividing only at the end keeps the result exact.
// Still wasteful: the sums travel out to global memory and back.
// A grid is at most 65,535 blocks high, so:
// lab: needs height <= 524280
#include <cstddef>
#include <cstdint>

constexpr int kRadius = 8, kPlanes = 3;

// How many of the positions around `centre` lie within 0 ... size - 1.
__device__ int inside(int centre, int size) {
  return min(centre + kRadius, size - 1) - max(centre - kRadius, 0) + 1;
}

__global__ void add_across(const unsigned char* in, uint16_t* runs, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  size_t row = (blockIdx.z * size_t(height) + y) * width;

  int sum = 0;
  for (int col = x - kRadius; col <= x + kRadius; ++col) {
    if (col >= 0 && col < width) sum += in[row + col];
  }
  runs[row + x] = sum;  // at most 17 x 255, which fits 16 bits
}

__global__ void add_down(const uint16_t* runs, unsigned char* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  size_t column = blockIdx.z * size_t(height) * width + x;

  int sum = 0;
  for (int row = y - kRadius; row <= y + kRadius; ++row) {
    if (row >= 0 && row < height) sum += runs[column + size_t(row) * width];
  }
  out[column + size_t(y) * width] = sum / (inside(x, width) * inside(y, height));
}

// Allocating is slow, so the buffer is kept from call to call. Null if there is no room.
uint16_t* scratch(size_t count) {
  static uint16_t* buffer = nullptr;
  static size_t capacity = 0;
  if (count <= capacity) return buffer;
  cudaFree(buffer);
  if (cudaMalloc(&buffer, count * sizeof(uint16_t)) != cudaSuccess) buffer = nullptr;
  capacity = buffer != nullptr ? count : 0;
  return buffer;
}

void solve(const unsigned char* in, unsigned char* out, int width, int height) {
  uint16_t* runs = scratch(size_t(kPlanes) * width * height);
  if (runs == nullptr) return;  // the caller's cudaGetLastError() says why
  dim3 block(32, 8);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y, kPlanes);
  add_across<<<grid, block>>>(in, runs, width, height);
  add_down<<<grid, block>>>(runs, out, width, height);  // starts when add_across has finished
}
