// Write: a masked copy of a two-dimensional block.
//
// `window` (rows x cols) is the part of `image` (height x width) whose corner
// is at (top, left). It may hang over any edge of the image, and holds 0 there.
// Each program copies a block of kDown x kAcross with its kThreads threads.

constexpr int kDown = 16, kAcross = 32;  // a program's block
constexpr int kThreads = 128;

__global__ void copy_window(const float* image, float* window, int height, int width, int top,
                            int left, int rows, int cols) {
  // TODO: the load needs one mask and the store another.
}

void solve(const float* image, float* window, int height, int width, int top, int left, int rows,
           int cols) {
  dim3 programs((cols - 1) / kAcross + 1, (rows - 1) / kDown + 1);
  copy_window<<<programs, kThreads>>>(image, window, height, width, top, left, rows, cols);
}
