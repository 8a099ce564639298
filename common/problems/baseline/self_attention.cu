// The plain way: a launch for each step, a thread for each output, and every score in memory.
#include <cmath>
#include <cstddef>

__device__ size_t thread_index() { return blockIdx.x * size_t(blockDim.x) + threadIdx.x; }

__device__ float dot(const float* a, const float* b, size_t b_step, int length) {
  float sum = 0;
  for (int i = 0; i < length; ++i) sum += a[i] * b[i * b_step];
  return sum;
}

__global__ void project(const float* in, const float* weights, const float* bias, float* out,
                        size_t rows, int inputs, int outputs) {
  const size_t row = thread_index() / outputs, j = thread_index() % outputs;
  if (row >= rows) return;
  out[row * outputs + j] = bias[j] + dot(in + row * inputs, weights + j * inputs, 1, inputs);
}

// `weights` is [row][head][token], and is filled only up to the row's own token.
__global__ void weigh(const float* qkv, float* weights, size_t rows, int tokens, int width, int d) {
  const size_t row = thread_index() * d / width, column = thread_index() * d % width;
  if (row >= rows) return;
  const size_t seen = row % tokens + 1;
  const float* keys = qkv + ((row + 1 - seen) * 3 + 1) * width + column;
  float *own = weights + thread_index() * tokens, top = -INFINITY, total = 0;
  for (size_t j = 0; j < seen; ++j) {
    own[j] = dot(qkv + row * 3 * width + column, keys + j * 3 * width, 1, d) / sqrtf(d);
    top = fmaxf(top, own[j]);
  }
  for (size_t j = 0; j < seen; ++j) total += expf(own[j] - top);
  for (size_t j = 0; j < seen; ++j) own[j] = expf(own[j] - top) / total;
}

__global__ void mix(const float* qkv, const float* weights, float* out, size_t rows, int tokens,
                    int width, int d) {
  const size_t i = thread_index(), row = i / width, seen = row % tokens + 1;
  if (row >= rows) return;
  const float* values = qkv + ((row + 1 - seen) * 3 + 2) * width + i % width;
  out[i] = dot(weights + i / d * tokens, values, 3 * width, seen);
}

void solve(const float* x, const float* w_qkv, const float* b_qkv, const float* w_out,
           const float* b_out, float* out, int batch, int tokens, int width, int heads) {
  const size_t rows = size_t(batch) * tokens, floats = rows * (4 * width + size_t(heads) * tokens);
  static float* qkv = nullptr;
  static size_t room = 0;
  if (floats > room) {
    cudaFree(qkv);
    cudaMalloc(&qkv, sizeof(float) * (room = floats));
  }
  float *joined = qkv + rows * 3 * width, *weights = joined + rows * width;
  const auto grid = [&](size_t columns) { return unsigned((rows * columns + 127) / 128); };
  project<<<grid(3 * width), 128>>>(x, w_qkv, b_qkv, qkv, rows, width, 3 * width);
  weigh<<<grid(heads), 128>>>(qkv, weights, rows, tokens, width, width / heads);
  mix<<<grid(width), 128>>>(qkv, weights, joined, rows, tokens, width, width / heads);
  project<<<grid(width), 128>>>(joined, w_out, b_out, out, rows, width, width);
}
