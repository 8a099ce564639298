// Decoding as flash attention would do it: a block for each head's one query.
//
// Still slow: there are as many blocks as heads, so most SMs have nothing to do, and the few that
// work cannot draw the memory's bandwidth.
#include "../block_attend.cuh"

__global__ void decode(const float* q, const float* k, const float* v, float* out, int keys,
                       int d) {
  size_t head = blockIdx.x, cache = head * keys * d;
  Partial result = block_attend(q + head * d, k + cache, v + cache, keys, d);
  if (threadIdx.x < 32) store_row(out + head * d, d, result.out());
}

void solve(const float* q, const float* k, const float* v, float* out, int heads, int keys, int d) {
  decode<<<heads, kThreads>>>(q, k, v, out, keys, d);
}
