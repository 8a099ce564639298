// Load 16 bytes at a time, and give each lane a column of bins.
//
// The data picks the bin, and so the bank: of a warp's 32 random bytes, three or four meet in one
// bank. With 32 copies of each bin side by side, a lane stays in its own bank whatever it counts.
constexpr int kBins = 256;
constexpr int kThreads = 1024;
constexpr int kMaxBlocks = 264;  // fills an H100 once: each block has 32 KB to clear and to add up

__global__ void histogram(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[kBins][32];
  int t = threadIdx.x, lane = t % 32;
  for (int bin = t / 32; bin < kBins; bin += kThreads / 32) bins[bin][lane] = 0;
  __syncthreads();  // a thread counts into bins that other threads have cleared

  const uint4* chunks = reinterpret_cast<const uint4*>(in);  // cudaMalloc aligns to 256 bytes
  for (int i = blockIdx.x * kThreads + t; i < n / 16; i += gridDim.x * kThreads) {
    uint4 chunk = chunks[i];
    unsigned words[4] = {chunk.x, chunk.y, chunk.z, chunk.w};
#pragma unroll
    for (int k = 0; k < 16; ++k) {
      unsigned byte = (words[k / 4] >> (8 * (k % 4))) & 255;
      atomicAdd(&bins[byte][lane], 1u);
    }
  }
  if (blockIdx.x == 0 && t < n % 16) atomicAdd(&bins[in[n - 1 - t]][lane], 1u);  // the leftovers
  __syncthreads();  // a bin is complete only when every thread has finished counting

  if (t < kBins) {
    unsigned total = 0;
    for (int k = 0; k < 32; ++k) total += bins[t][(lane + k) % 32];  // each starts in its own bank
    atomicAdd(&counts[t], total);
  }
}

void solve(const unsigned char* in, unsigned* counts, int n) {
  cudaMemset(counts, 0, kBins * sizeof(unsigned));
  int blocks = min((n - 1) / (16 * kThreads) + 1, kMaxBlocks);
  histogram<<<blocks, kThreads>>>(in, counts, n);
}
