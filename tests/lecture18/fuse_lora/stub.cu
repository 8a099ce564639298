// Optimise: a LoRA layer for one token, in five launches.
//
// out = W x + scale * B (A x), where W is outputs x inputs, A is rank x inputs
// and B is outputs x rank. The rank is at most 64. Keep it right, and get down
// to two launches, with at most 160 store sectors for 128 outputs of rank 8.

// A warp for each output.
__global__ void matvec(const float* matrix, const float* x, float* out, int inputs) {
  const float* row = matrix + blockIdx.x * size_t(inputs);
  float sum = 0;
  for (int k = threadIdx.x; k < inputs; k += 32) sum += row[k] * x[k];
  for (int flip = 16; flip >= 1; flip /= 2) sum += __shfl_xor_sync(0xffffffff, sum, flip);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

__global__ void multiply(float* values, float scale, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= scale;
}

__global__ void add(const float* update, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] += update[i];
}

void solve(const float* x, const float* w, const float* a, const float* b, float* out, float scale,
           int inputs, int outputs, int rank) {
  float* narrow = nullptr;
  cudaMallocAsync(&narrow, (rank + outputs) * sizeof(float), nullptr);
  float* update = narrow + rank;
  int blocks = (outputs + 255) / 256;
  // TODO: which of these must wait for all of an earlier one?
  matvec<<<outputs, 32>>>(w, x, out, inputs);
  matvec<<<rank, 32>>>(a, x, narrow, inputs);
  matvec<<<outputs, 32>>>(b, narrow, update, rank);
  multiply<<<blocks, 256>>>(update, scale, outputs);
  add<<<blocks, 256>>>(update, out, outputs);
  cudaFreeAsync(narrow, nullptr);
}
