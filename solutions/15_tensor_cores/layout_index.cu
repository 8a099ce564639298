// Copies a strided view into a dense array. This one kernel transposes, tiles, slices and
// broadcasts: which it does is all in the layout's numbers.

constexpr int kThreads = 256;

__global__ void gather(const float* in, const int* shape, const int* stride, float* out, int rank,
                       int n) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= n) return;
  int rest = i, offset = 0;
  for (int d = 0; d < rank; ++d) {
    offset += rest % shape[d] * stride[d];  // the remainder is this digit
    rest /= shape[d];                       // and the quotient holds the slower ones
  }
  out[i] = in[offset];
}

void solve(const float* in, const int* shape, const int* stride, float* out, int rank, int n) {
  gather<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, shape, stride, out, rank, n);
}
