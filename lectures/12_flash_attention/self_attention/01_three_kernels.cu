// The whole module in three launches: project, attend, project.
//
// The bias rides along with each matmul, and the scale, the mask, the softmax and both transposes
// with the attention. `./lab tune` searches the constants that are marked.
// Still slow: nine tenths of the arithmetic is in the projections, and this matmul is a simple one.
#include "../heads_in_place.cuh"
#include "device/scratch.cuh"

constexpr int kPerThread = 4;  // lab: tune 2 4 8
constexpr int kDepth = 16;     // lab: tune 16 32
constexpr int kKeys = 32;      // lab: tune 16 32
constexpr int kTile = 16 * kPerThread;

// out = in w' + bias. Each of 16 x 16 threads makes kPerThread x kPerThread outputs. kDepth divides
// `inputs`, which is a whole number of heads.
__global__ void linear(const float* in, const float* w, const float* bias, float* out, int rows,
                       int inputs, int outputs) {
  __shared__ float in_tile[kTile][kDepth + 1], w_tile[kTile][kDepth + 1];
  int x = threadIdx.x % 16, y = threadIdx.x / 16;
  size_t top = blockIdx.x * size_t(kTile), left = blockIdx.y * kTile;
  float sums[kPerThread][kPerThread] = {};
  for (int first = 0; first < inputs; first += kDepth) {
    for (int i = threadIdx.x; i < kTile * kDepth; i += 256) {
      int r = i / kDepth, c = i % kDepth;
      in_tile[r][c] = top + r < rows ? in[(top + r) * inputs + first + c] : 0;
      w_tile[r][c] = left + r < outputs ? w[(left + r) * inputs + first + c] : 0;
    }
    __syncthreads();  // the tiles are in
    for (int c = 0; c < kDepth; ++c) {
      float weights[kPerThread];
      for (int j = 0; j < kPerThread; ++j) weights[j] = w_tile[16 * j + x][c];
      for (int i = 0; i < kPerThread; ++i) {
        float value = in_tile[16 * i + y][c];
        for (int j = 0; j < kPerThread; ++j) sums[i][j] += value * weights[j];
      }
    }
    __syncthreads();  // everyone has finished with them
  }
  for (int i = 0; i < kPerThread; ++i) {
    for (int j = 0; j < kPerThread; ++j) {
      size_t row = top + 16 * i + y, column = left + 16 * j + x;
      if (row < rows && column < outputs) out[row * outputs + column] = sums[i][j] + bias[column];
    }
  }
}

void solve(const float* x, const float* w_qkv, const float* b_qkv, const float* w_out,
           const float* b_out, float* out, int batch, int tokens, int width, int heads) {
  static lab::Scratch<float> scratch;
  int rows = batch * tokens;
  float *joined = scratch.reserve(size_t(rows) * 4 * width), *qkv = joined + size_t(rows) * width;
  auto grid = [&](int outputs) { return dim3(tiles_in(rows, kTile), tiles_in(outputs, kTile)); };
  linear<<<grid(3 * width), 256>>>(x, w_qkv, b_qkv, qkv, rows, width, 3 * width);
  attend_heads<64, kKeys>(qkv, joined, batch, tokens, width, heads);
  linear<<<grid(width), 256>>>(joined, w_out, b_out, out, rows, width, width);
}
