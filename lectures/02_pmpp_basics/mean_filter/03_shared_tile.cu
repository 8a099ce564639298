// Do both passes in one kernel, on a tile in shared memory.
//
// A block makes 32 x 32 pixels. It fetches them once, with a border of 8 all round, and the row
// sums never leave the chip. Pixels outside the picture are stored as 0, so the sums need no `if`.
// Still wasteful: neighbouring sums share 16 of their 17 terms, yet each starts from nothing.
// A grid is at most 65,535 blocks high, so:
// lab: needs height <= 2097120
#include <cstddef>

constexpr int kRadius = 8, kPlanes = 3;
constexpr int kWindow = 2 * kRadius + 1;
constexpr int kTile = 32, kPadded = kTile + 2 * kRadius;
constexpr int kBlockRows = 8;  // a block is kTile x kBlockRows threads

// How many of the positions around `centre` lie within 0 ... size - 1.
__device__ int inside(int centre, int size) {
  return min(centre + kRadius, size - 1) - max(centre - kRadius, 0) + 1;
}

__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height) {
  __shared__ int pixels[kPadded][kPadded];
  __shared__ int runs[kPadded][kTile];
  int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  int tx = threadIdx.x, ty = threadIdx.y;
  size_t plane = blockIdx.z * size_t(width) * height;

  for (int i = ty * kTile + tx; i < kPadded * kPadded; i += kTile * kBlockRows) {
    int row = i / kPadded, col = i % kPadded;
    int x = left + col - kRadius, y = top + row - kRadius;
    bool in_picture = x >= 0 && x < width && y >= 0 && y < height;
    pixels[row][col] = in_picture ? in[plane + size_t(y) * width + x] : 0;
  }
  __syncthreads();  // a run adds pixels that other threads fetched

  for (int row = ty; row < kPadded; row += kBlockRows) {
    int sum = 0;
    for (int k = 0; k < kWindow; ++k) sum += pixels[row][tx + k];
    runs[row][tx] = sum;
  }
  __syncthreads();  // a window adds runs that other threads made

  for (int row = ty; row < kTile; row += kBlockRows) {
    int x = left + tx, y = top + row;
    if (x >= width || y >= height) return;  // only now: every thread had to reach the barriers
    int sum = 0;
    for (int k = 0; k < kWindow; ++k) sum += runs[row + k][tx];
    out[plane + size_t(y) * width + x] = sum / (inside(x, width) * inside(y, height));
  }
}

void solve(const unsigned char* in, unsigned char* out, int width, int height) {
  dim3 block(kTile, kBlockRows);
  dim3 grid((width + kTile - 1) / kTile, (height + kTile - 1) / kTile, kPlanes);
  blur<<<grid, block>>>(in, out, width, height);
}
