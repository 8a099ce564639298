#include "setup.cuh"

struct Window {
  float taps[3];
  __device__ float tap(int i) const { return taps[i]; }  // FAULT out-of-bounds local `window`
};

__device__ void fill(float* to, int count) {
  for (int i = 0; i < count; ++i) to[i] = 1;  // FAULT out-of-bounds byte 16 of local `second`
}

__device__ float lane(float4 quad, int i) {
  return (&quad.x)[i];  // FAULT out-of-bounds byte 16 of local `quad`
}

__device__ void set_pair(float& first) {
  reinterpret_cast<float2&>(first) = {1, 2};  // FAULT out-of-bounds local `alone`
}

__global__ void kernel(float* out, int mistake, int four) {
  float first[4] = {}, second[4] = {}, *walker = first;
  alignas(16) float six[6] = {};
  alignas(8) float alone = 0;
  const Window window = {};
  const float2 pair = make_float2(1, 2);
  if (mistake == 0) fill(second, four + 1);
  if (mistake == 1) *out = *(walker + four);  // FAULT out-of-bounds byte 16 of local `first`
  if (mistake == 2) *out = *--walker;         // FAULT out-of-bounds byte -4 of local `first`
  if (mistake == 3) reinterpret_cast<float4*>(six)[1] = {};  // FAULT out-of-bounds local `six`
  if (mistake == 4) *out = (&pair.x)[3 - four];  // FAULT out-of-bounds byte -4 of local `pair`
  if (mistake == 5) *out = lane({}, four);
  if (mistake == 6) *out = window.tap(four - 1);
  if (mistake == 7) set_pair(alone);
  if (mistake == 8) *out = walker[-5000 * four];  // FAULT out-of-bounds far outside
}

int main() {
  float* out = device_floats(1);
  for (int mistake = 0; mistake < 9; ++mistake) kernel<<<1, 1>>>(out, mistake, 4);
  cudaDeviceSynchronize();
}
