// Six elements are set, so the second vector of four has two that are not.
#include <cuda_fp16.h>

__global__ void sum(const float4* in, float* out) {
  const float4 v = in[1];
  *out = v.x + v.y + v.z + v.w;  // FAULT uninitialized-read struct or vector
}

__device__ float largest(float4 v) {
  return fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w));  // FAULT uninitialized-read
}

__global__ void maximum(const float4* in, float* out) {
  __shared__ float4 kept;
  float4 v = in[1];
  const float most = largest(v);
  kept = v;
  *out = most + kept.x;
}

__global__ void count(const int4* in, int* out) {
  alignas(16) int held[4];
  *reinterpret_cast<int4*>(held) = in[1];
  int positive = 0;
  for (int i = 0; i < 4; ++i) positive += held[i] > 0;  // FAULT uninitialized-read
  atomicAdd(out, positive);
}

__global__ void staged(const float4* in, float* out) {
  __shared__ float4 tile[2];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[1 - threadIdx.x].w;  // FAULT uninitialized-read
}

struct Record {
  float a, b, c, d, e, f, g;
};

__global__ void member(const Record* in, float* out) {
  const Record record = *in;
  *out = record.g;  // FAULT uninitialized-read
}

__global__ void pair(const float2* in, float* out) {
  const float2 v = *in;
  *out = v.x * v.y;  // FAULT uninitialized-read
}

__global__ void halves(const half2* in, float* out) {
  const half2 v = *in;
  *out = __low2float(v) + __high2float(v);  // FAULT uninitialized-read
}

template <class T>
T* with_bytes_set(int bytes) {
  T* pointer;
  cudaMalloc(&pointer, 32);
  cudaMemset(pointer, 0, bytes);
  return pointer;
}

int main() {
  float* out = with_bytes_set<float>(32);
  sum<<<1, 1>>>(with_bytes_set<float4>(24), out);
  maximum<<<1, 1>>>(with_bytes_set<float4>(24), out);
  count<<<1, 1>>>(with_bytes_set<int4>(24), with_bytes_set<int>(4));
  staged<<<1, 2>>>(with_bytes_set<float4>(24), out);
  member<<<1, 1>>>(with_bytes_set<Record>(24), out);
  pair<<<1, 1>>>(with_bytes_set<float2>(4), out);
  halves<<<1, 1>>>(with_bytes_set<half2>(2), out);
  cudaDeviceSynchronize();
}
