// A register-tiled product, as in lecture 05, cut into pieces that a fused kernel can recombine.
#pragma once

#include <cstddef>

constexpr int kTile = 64, kDepth = 16;
constexpr int kTileThreads = kTile * kTile / 16;

inline dim3 tiles_for(int m, int n) { return dim3((m - 1) / kTile + 1, (n - 1) / kTile + 1); }

// A thread's 4x4 share of its block's tile of an m x n result.
struct TileSums {
  int m, n;
  float sums[4][4] = {};

  // A thread's four lines of the tile stand for columns 16 apart, so that its stores coalesce.
  __device__ static int column(int line) { return blockIdx.y * kTile + line / 4 + line % 4 * 16; }

  // Adds a (m x k) times the transpose of w (n x k), which is how nn.Linear stores weights.
  __device__ void add_product(const float* a, const float* w, int k) {
    __shared__ __align__(16) float from_a[kDepth][kTile + 4];
    __shared__ __align__(16) float from_w[kDepth][kTile + 4];
    const int t = threadIdx.x;
    for (int start = 0; start < k; start += kDepth) {
      for (int line = t / kDepth; line < kTile; line += kTileThreads / kDepth) {
        size_t row = blockIdx.x * kTile + line, col = column(line);
        int at = start + t % kDepth;
        from_a[t % kDepth][line] = row < m && at < k ? a[row * k + at] : 0;
        from_w[t % kDepth][line] = col < n && at < k ? w[col * k + at] : 0;
      }
      __syncthreads();  // the tiles are full
      for (int d = 0; d < kDepth; ++d) {
        float4 x = reinterpret_cast<float4*>(from_a[d])[t / 16];
        float4 y = reinterpret_cast<float4*>(from_w[d])[t % 16];
        float left[] = {x.x, x.y, x.z, x.w}, right[] = {y.x, y.y, y.z, y.w};
        for (int i = 0; i < 16; ++i) sums[i / 4][i % 4] += left[i / 4] * right[i % 4];
      }
      __syncthreads();  // and nobody still reads them
    }
  }

  // `epilogue` is applied to each sum on its way out.
  template <class Epilogue>
  __device__ void store(float* out, Epilogue epilogue) const {
    for (int i = 0; i < 16; ++i) {
      size_t row = blockIdx.x * kTile + threadIdx.x / 16 * 4 + i / 4;
      int col = column(threadIdx.x % 16 * 4 + i % 4);
      if (row < m && col < n) out[row * n + col] = epilogue(sums[i / 4][i % 4]);
    }
  }
};

struct Times {
  float scale = 1;
  __device__ float operator()(float x) const { return scale * x; }
};

template <class Epilogue>
__global__ void product_kernel(const float* a, const float* w, float* out, int m, int k, int n,
                               Epilogue epilogue) {
  TileSums tile{m, n};
  tile.add_product(a, w, k);
  tile.store(out, epilogue);
}

template <class Epilogue = Times>
void product(const float* a, const float* w, float* out, int m, int k, int n,
             Epilogue epilogue = {}, cudaStream_t stream = nullptr) {
  product_kernel<<<tiles_for(m, n), kTileThreads, 0, stream>>>(a, w, out, m, k, n, epilogue);
}
