// Fuse, and keep the parallelism: a block cooperates on one sample.
//
// Four lanes share each neuron, so the longest chain is 16 multiply-adds and two shuffles. Every
// thread asks for its weights of all three layers at once, so the block waits for memory one time
// and not three. The activations pass through shared memory.
// Slow on a large batch: every sample fetches all 26 KB of weights again.
#include "widths.cuh"

constexpr int kLanes = 4;
constexpr int kThreads = kLanes * kFirst;

// One lane's quarter of a neuron. The widths are multiples of 8, so a warp is all busy or all idle.
template <int kInputs, int kOutputs, class Vector>
struct Neuron {
  static constexpr int kFloats = sizeof(Vector) / sizeof(float);
  static constexpr int kVectors = kInputs / kFloats / kLanes;
  Vector weights[kVectors];

  __device__ static void load(Vector (&to)[kVectors], const float* row) {
    for (int v = 0; v < kVectors; ++v)
      to[v] = reinterpret_cast<const Vector*>(row)[v * kLanes + threadIdx.x % kLanes];
  }

  __device__ explicit Neuron(const float* all) {
    if (threadIdx.x / kLanes < kOutputs) load(weights, all + threadIdx.x / kLanes * kInputs);
  }

  __device__ void apply(const float* in, float* out, bool relu) const {
    if (threadIdx.x / kLanes >= kOutputs) return;
    Vector values[kVectors];
    load(values, in);
    float sum = 0;
    for (int v = 0; v < kVectors; ++v) sum += dot(values[v], weights[v]);
    for (int flip = 1; flip < kLanes; flip *= 2) sum += __shfl_xor_sync(0xffffffff, sum, flip);
    if (threadIdx.x % kLanes == 0) out[threadIdx.x / kLanes] = relu ? fmaxf(sum, 0) : sum;
  }
};

__device__ void forward(const float* x, const float* w1, const float* w2, const float* w3,
                        float* out) {
  __shared__ __align__(16) float first[kFirst];
  __shared__ __align__(16) float second[kSecond];
  const Neuron<kIn, kFirst, float4> layer1(w1);
  const Neuron<kFirst, kSecond, float4> layer2(w2);
  const Neuron<kSecond, kOut, float2> layer3(w3);

  layer1.apply(x + blockIdx.x * size_t(kIn), first, true);
  __syncthreads();  // each neuron reads the whole layer before it
  layer2.apply(first, second, true);
  __syncthreads();  // likewise
  layer3.apply(second, out + blockIdx.x * size_t(kOut), false);
}

__global__ void mlp_by_block(const float* x, const float* w1, const float* w2, const float* w3,
                             float* out) {
  forward(x, w1, w2, w3, out);
}

void solve(const float* x, const float* w1, const float* w2, const float* w3, float* out,
           int batch) {
  mlp_by_block<<<batch, kThreads>>>(x, w1, w2, w3, out);
}
