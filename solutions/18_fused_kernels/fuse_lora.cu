// A LoRA layer for one token, in two launches.
//
// Every output needs all of A x, and only the end of a launch makes all blocks wait, so that stays
// apart. The rest is one sum for each output, which a warp builds in its registers.

__device__ float narrow[64];

// A lane's share of row blockIdx.x times x.
__device__ float part_of_row(const float* matrix, const float* x, int length) {
  float sum = 0;
  for (int k = threadIdx.x; k < length; k += 32)
    sum += matrix[blockIdx.x * size_t(length) + k] * x[k];
  return sum;
}

__device__ void store_total(float* out, float sum) {
  for (int flip = 16; flip >= 1; flip /= 2) sum += __shfl_xor_sync(0xffffffff, sum, flip);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

__global__ void project(const float* a, const float* x, int inputs) {
  store_total(narrow, part_of_row(a, x, inputs));
}

__global__ void both(const float* w, const float* b, const float* x, float* out, float scale,
                     int inputs, int rank) {
  store_total(out, part_of_row(w, x, inputs) + scale * part_of_row(b, narrow, rank));
}

void solve(const float* x, const float* w, const float* a, const float* b, float* out, float scale,
           int inputs, int outputs, int rank) {
  project<<<rank, 32>>>(a, x, inputs);
  both<<<outputs, 32>>>(w, b, x, out, scale, inputs, rank);
}
