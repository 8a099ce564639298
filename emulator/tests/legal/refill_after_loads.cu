// A tile may be filled again once its values are used, or after a proxy fence on either side.
// lab: needs sm_90a
#include "../refill.cuh"

enum Way { kUsedFirst, kReaderFences, kLoaderFences };

template <Way kWay>
__global__ void kernel(const float* in, float* out) {
  fill_twice<kWay == kLoaderFences>(in, [=](const float* tile, auto release) {
    const float got[2] = {tile[threadIdx.x], tile[32 + threadIdx.x]};
    if (kWay == kUsedFirst) out[threadIdx.x] += got[0] + got[1];
    if (kWay == kReaderFences) proxy_fence();
    release();
    if (kWay != kUsedFirst) out[threadIdx.x] += got[0] + got[1];
  });
}

int main() {
  const float* in = managed<float>(128, 1);
  for (const auto each : {kernel<kUsedFirst>, kernel<kReaderFences>, kernel<kLoaderFences>}) {
    float* out = managed<float>(32);
    each<<<1, 64>>>(in, out);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess && out[5] == 5 + 37 + 69 + 101);
  }
}
