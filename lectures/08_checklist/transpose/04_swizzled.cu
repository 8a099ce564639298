// Move 16 bytes at a time, and swizzle the tile instead of padding it.
//
// A thread loads a 4 x 4 patch as four float4s, all in flight at once, and transposes it in its
// registers. The patches then change places through shared memory. One word of padding would
// misalign a float4, so the quads of each row are shuffled with an XOR instead.
#include <cstddef>

constexpr int kTileRows = 64, kTileCols = 64;                  // of `in`; 32, 64 or 128
constexpr int kDown = kTileRows / 4, kAcross = kTileCols / 4;  // patches in a tile
constexpr int kThreads = kDown * kAcross;

// Shared memory serves float4s to eight lanes at a time. This gives them eight different sets of
// banks, whether they go along a row of the tile or down every fourth row.
__device__ int swizzle(int row, int quad) { return quad ^ (row / 4 % 8); }

// Four floats of a row that has `room` left. Only at a multiple of 16 bytes can they move as one.
template <bool kAligned>
__device__ float4 load_quad(const float* from, int room) {
  if (kAligned) return *reinterpret_cast<const float4*>(from);
  return {from[0], room > 1 ? from[1] : 0, room > 2 ? from[2] : 0, room > 3 ? from[3] : 0};
}

template <bool kAligned>
__device__ void store_quad(float* to, int room, float4 quad) {
  if (kAligned) {
    *reinterpret_cast<float4*>(to) = quad;
  } else {
    to[0] = quad.x;
    if (room > 1) to[1] = quad.y;
    if (room > 2) to[2] = quad.z;
    if (room > 3) to[3] = quad.w;
  }
}

template <bool kAligned>
__global__ void transpose(const float* in, float* out, int rows, int cols) {
  __shared__ float4 tile[kTileCols][kDown];  // laid out like `out`
  // Consecutive blocks go down `in`, so that those running together write whole rows of `out`.
  unsigned tiles_down = (rows - 1) / kTileRows + 1;
  unsigned top = blockIdx.x % tiles_down * kTileRows, left = blockIdx.x / tiles_down * kTileCols;

  int x = threadIdx.x % kAcross, y = threadIdx.x / kAcross;
  float4 p[4] = {};
  for (int k = 0; k < 4; ++k) {
    unsigned row = top + 4 * y + k, col = left + 4 * x;
    if (row < rows && col < cols)
      p[k] = load_quad<kAligned>(in + size_t(row) * cols + col, cols - col);
  }
  int quad = swizzle(4 * x, y);
  tile[4 * x + 0][quad] = make_float4(p[0].x, p[1].x, p[2].x, p[3].x);
  tile[4 * x + 1][quad] = make_float4(p[0].y, p[1].y, p[2].y, p[3].y);
  tile[4 * x + 2][quad] = make_float4(p[0].z, p[1].z, p[2].z, p[3].z);
  tile[4 * x + 3][quad] = make_float4(p[0].w, p[1].w, p[2].w, p[3].w);
  __syncthreads();  // a row of the tile holds the patches of many threads

  x = threadIdx.x % kDown;
  for (int k = 0; k < 4; ++k) {
    y = k * kAcross + threadIdx.x / kDown;
    unsigned col = left + y, row = top + 4 * x;
    float4 turned = tile[y][swizzle(y, x)];
    if (col < cols && row < rows)
      store_quad<kAligned>(out + size_t(col) * rows + row, rows - row, turned);
  }
}

void solve(const float* in, float* out, int rows, int cols) {
  int blocks = ((cols - 1) / kTileCols + 1) * ((rows - 1) / kTileRows + 1);
  bool aligned = rows % 4 == 0 && cols % 4 == 0;  // cudaMalloc aligns the first row
  auto kernel = aligned ? transpose<true> : transpose<false>;
  kernel<<<blocks, kThreads>>>(in, out, rows, cols);
}
