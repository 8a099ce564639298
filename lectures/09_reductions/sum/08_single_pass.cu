// Load 16 bytes at a time, and let the last block finish the job.
//
// Each block leaves its sum in a slot of its own and takes a ticket. Whoever gets the last ticket
// knows that all the slots are filled, and adds them up. That is one launch with no memset, and
// the order of the additions is fixed, so the result is the same every time.
#include <cstddef>

constexpr int kThreads = 1024;
constexpr int kLoads = 4;        // in flight for each thread
constexpr int kMaxBlocks = 528;  // enough to fill an H100 twice; each block's hand-off takes time

__device__ float block_totals[kMaxBlocks];
__device__ unsigned tickets = 0;

__device__ float warp_sum(float value) {
  for (int offset = 16; offset >= 1; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}

// Thread 0 gets the sum.
__device__ float block_sum(float value) {
  __shared__ float warp_totals[kThreads / 32];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) warp_totals[threadIdx.x / 32] = value;
  __syncthreads();  // the first warp reads every warp's total
  return threadIdx.x < 32 ? warp_sum(warp_totals[threadIdx.x]) : 0;
}

__global__ void sum_once(const float* in, float* out, size_t n) {
  const float4* quads = reinterpret_cast<const float4*>(in);  // cudaMalloc aligns to 256 bytes
  int t = threadIdx.x;

  float mine = 0;
  for (size_t start = blockIdx.x * kLoads * kThreads; start < n / 4;
       start += gridDim.x * kLoads * kThreads) {
    for (int k = 0; k < kLoads; ++k) {
      size_t i = start + k * kThreads + t;
      float4 v = i < n / 4 ? quads[i] : float4{};
      mine += (v.x + v.y) + (v.z + v.w);
    }
  }
  if (blockIdx.x == 0 && t < n % 4) mine += in[n - 1 - t];  // up to three are left over
  mine = block_sum(mine);

  bool last = false;
  if (t == 0) {
    block_totals[blockIdx.x] = mine;
    __threadfence();  // the total must be visible before the ticket is
    last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1;  // wraps to 0 for the next call
    __threadfence();  // and the others' totals are read only after their tickets
  }
  if (!__syncthreads_or(last)) return;  // a barrier that also tells everyone

  mine = 0;
  for (int block = t; block < gridDim.x; block += kThreads) mine += block_totals[block];
  mine = block_sum(mine);
  if (t == 0) *out = mine;
}

void solve(const float* in, float* out, size_t n) {
  size_t blocks = (n - 1) / (4 * kLoads * kThreads) + 1;
  if (blocks > kMaxBlocks) blocks = kMaxBlocks;
  sum_once<<<blocks, kThreads>>>(in, out, n);
}
