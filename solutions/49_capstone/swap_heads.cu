// A permutation, with a thread for each element. It takes its index apart in one order, and puts it
// together in the other. The last dimension is the same in both, so both sides coalesce.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void swap_heads(const float* in, float* out, int batch, int length, int parts, int heads,
                           int d, bool back, size_t count) {
  size_t by_token = blockIdx.x * size_t(kThreads) + threadIdx.x;
  if (by_token >= count) return;
  size_t row = by_token / d, token = row / heads / parts;
  size_t head = row % heads, part = row / heads % parts;
  size_t sequence = token / length, position = token % length;
  size_t by_head =
      (((part * batch + sequence) * heads + head) * length + position) * d + by_token % d;
  out[back ? by_token : by_head] = in[back ? by_head : by_token];
}

void solve(const float* in, float* out, int batch, int length, int parts, int heads, int d,
           bool back) {
  size_t count = size_t(batch) * length * parts * heads * d;
  swap_heads<<<(count + kThreads - 1) / kThreads, kThreads>>>(in, out, batch, length, parts, heads,
                                                              d, back, count);
}
