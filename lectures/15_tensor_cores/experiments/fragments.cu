// which lane holds which element, found by asking the tensor cores
//
// Every element of A and B is its own number. ldmatrix loads them, mma.sync multiplies them, and
// each register is then compared with what a layout predicts: (lane, value) -> row-major offset.
// lab: needs sm_80
#include <cstdio>

#include "device/cuda_check.cuh"
#include "device/mma.cuh"
#include "layout.hpp"

using namespace lab;

struct Held {
  float a[8], b[4], d[4];
};

__global__ void load_and_multiply(Held* lanes) {
  __shared__ alignas(16) bf16 a_tile[16][16], b_tile[16][8];
  const int lane = threadIdx.x;
  for (int i = lane; i < 256; i += 32) a_tile[i / 16][i % 16] = bf16(float(i));
  for (int i = lane; i < 128; i += 32) b_tile[i / 8][i % 8] = bf16(float(i));
  __syncwarp();  // each lane is about to point at a row that others wrote

  uint32_t a[4], b[4];
  load_matrices(a, &a_tile[lane % 16][lane / 16 * 8]);
  load_matrices_transposed(b, b_tile[lane % 16]);
  Held held{};
  mma_16x8x16(held.d, a, b[0], b[1]);
  // A bf16 is the high half of a float.
  for (int i = 0; i < 8; ++i) held.a[i] = __uint_as_float(a[i / 2] >> i % 2 * 16 << 16);
  for (int i = 0; i < 4; ++i) held.b[i] = __uint_as_float(b[i / 2] >> i % 2 * 16 << 16);
  lanes[lane] = held;
}

int product_at(int offset) {
  int sum = 0;
  for (int k = 0; k < 16; ++k) sum += (offset / 8 * 16 + k) * (k * 8 + offset % 8);
  return sum;
}

int main() {
  const DeviceArray<Held> device(32);
  load_and_multiply<<<1, 32>>>(device.data());
  check(cudaGetLastError());
  const std::vector<Held> lanes = device.to_host();

  const Layout a{{{4, 8}, {2, 16}}, {{2, 2, 2}, {1, 128, 8}}};
  const Layout b{{{4, 8}, {16, 1}}, {{2, 2}, {8, 64}}};
  const Layout d{{{4, 8}, {2, 8}}, {{2, 2}, {1, 64}}};
  int a_right = 0, b_right = 0, d_right = 0, holder[256] = {};
  for (int lane = 0; lane < 32; ++lane) {
    for (int i = 0; i < 8; ++i) {
      a_right += int(lanes[lane].a[i] == float(a(lane, i)));
      holder[unsigned(lanes[lane].a[i]) % 256] = lane;
    }
    for (int i = 0; i < 4; ++i) {
      b_right += int(lanes[lane].b[i] == float(b(lane, i)));
      d_right += int(lanes[lane].d[i] == float(product_at(d(lane, i))));
    }
  }
  for (const int row : {0, 1, 7, 8}) {
    printf("lanes holding row %d of A:", row);
    for (int column = 0; column < 16; ++column) printf("%3d", holder[16 * row + column]);
    printf("\n");
  }
  printf("A %-34s %d of 256 as predicted\n", a.name().c_str(), a_right);
  printf("B %-34s %d of 128\n", b.name().c_str(), b_right);
  printf("D %-34s %d of 128\n", d.name().c_str(), d_right);
  return a_right == 256 && b_right == 128 && d_right == 128 ? 0 : 1;
}
