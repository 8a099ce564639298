// A window of an image, a block for each program.
//
// There are two masks. Outside the window nothing may be stored. Inside the window but outside the
// image, nothing may be loaded, and a 0 is stored: Triton's `other`.

constexpr int kDown = 16, kAcross = 32;  // a program's block
constexpr int kThreads = 128;

__global__ void copy_window(const float* image, float* window, int height, int width, int top,
                            int left, int rows, int cols) {
  // Neighbouring threads take neighbouring columns, so both accesses coalesce.
  for (int i = threadIdx.x; i < kDown * kAcross; i += kThreads) {
    int row = blockIdx.y * kDown + i / kAcross, col = blockIdx.x * kAcross + i % kAcross;
    int y = top + row, x = left + col;
    if (row >= rows || col >= cols) continue;
    bool in_image = y >= 0 && y < height && x >= 0 && x < width;
    window[size_t(row) * cols + col] = in_image ? image[size_t(y) * width + x] : 0;
  }
}

void solve(const float* image, float* window, int height, int width, int top, int left, int rows,
           int cols) {
  dim3 programs((cols - 1) / kAcross + 1, (rows - 1) / kDown + 1);
  copy_window<<<programs, kThreads>>>(image, window, height, width, top, left, rows, cols);
}
