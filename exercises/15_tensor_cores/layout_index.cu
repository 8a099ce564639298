// Write: copy a strided view into a dense array.
//
// A layout has `rank` digits. Split i into them, the first digit the fastest:
// digit d runs from 0 to shape[d] - 1. The sum of each digit times its
// stride[d] is an offset, and out[i] is in[that offset]. n is the product of
// the shape. So (2,3):(3,1) gives the offsets 0 3 1 4 2 5.

constexpr int kThreads = 256;

__global__ void gather(const float* in, const int* shape, const int* stride, float* out, int rank,
                       int n) {
  // TODO: find this thread's offset, and copy one element.
}

void solve(const float* in, const int* shape, const int* stride, float* out, int rank, int n) {
  gather<<<(n + kThreads - 1) / kThreads, kThreads>>>(in, shape, stride, out, rank, n);
}
