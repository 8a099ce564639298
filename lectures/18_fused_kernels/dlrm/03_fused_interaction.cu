// Fuse lengthways: a block fetches a sample's vectors to shared memory, and multiplies them there.
//
// Only the 351 dot products that are wanted are computed, and only they are written.
// What is left is mostly the top MLP, which is arithmetic: fusing cannot take that away.
// lab: needs batch <= 262144
#include "model.cuh"

constexpr int kSampleThreads = 128;
constexpr int kQuads = kWidth / 4;

__global__ void look_up_and_interact(const float* bottom, const float* tables, const int* ids,
                                     float* features, size_t rows) {
  __shared__ float4 vectors[kVectors][kQuads + 1];  // padded, so that 8 rows use all the banks
  const size_t sample = blockIdx.x;
  const int t = threadIdx.x;
  bottom += sample * kWidth;
  features += sample * kFeatures;

  if (int table = t / kQuads - 1; table < kTables) {
    const float* from =
        table < 0 ? bottom : tables + (table * rows + ids[sample * kTables + table]) * kWidth;
    vectors[table + 1][t % kQuads] = reinterpret_cast<const float4*>(from)[t % kQuads];
  }
  if (t < kWidth) features[t] = bottom[t];
  __syncthreads();  // a pair's vectors were fetched by other threads

  for (int p = t; p < kPairs; p += kSampleThreads) {
    int2 pair = members_of(p);
    float sum = 0;
    for (int q = 0; q < kQuads; ++q) {
      float4 u = vectors[pair.x][q], v = vectors[pair.y][q];
      sum += u.x * v.x + u.y * v.y + u.z * v.z + u.w * v.w;
    }
    features[kWidth + p] = sum;
  }
}

void solve(const float* dense, const int* ids, const float* tables, const float* w1,
           const float* w2, const float* w3, const float* w4, float* out, int batch, int rows) {
  const Activations a(batch);
  bottom_mlp(dense, w1, w2, a, batch);
  look_up_and_interact<<<batch, kSampleThreads>>>(a.bottom, tables, ids, a.features, rows);
  top_mlp(w3, w4, a, out, batch);
}
