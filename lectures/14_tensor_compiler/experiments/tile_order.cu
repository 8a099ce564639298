// the order in which programs take the tiles of a product
//
// A tile of C needs a whole band of A and a whole band of B. Programs with neighbouring numbers run
// at about the same time, and the bands that they share come from the L2 cache. Along a row of
// tiles they share only A; in a compact patch they share both.
#include <cstdio>
#include <set>
#include <vector>

#include "timing/median.cuh"

constexpr int kTile = 16;
// On a GPU, B takes 256 MB, which no cache holds.
constexpr int kDown = lab::kOnGpu ? 16 : 8, kAcross = lab::kOnGpu ? 4096 : 16;
constexpr int kK = lab::kOnGpu ? 1024 : kTile, kN = kAcross * kTile;
constexpr int kWave = lab::kOnGpu ? 1024 : 16;  // programs that are taken to run together

// Goes down `group` rows of tiles before it steps across. `group` divides kDown.
__host__ __device__ int2 tile_of(int program, int group) {
  int within = program % (group * kAcross);
  return {within / group, program / (group * kAcross) * group + within % group};
}

__global__ void product(const float* a, const float* b, float* c, int group) {
  __shared__ float from_a[kTile][kTile], from_b[kTile][kTile];
  int2 tile = tile_of(blockIdx.x, group);
  int x = threadIdx.x, y = threadIdx.y, col = tile.x * kTile + x, row = tile.y * kTile + y;
  float sum = 0;
  for (int start = 0; start < kK; start += kTile) {
    from_a[y][x] = a[row * kK + start + x];
    from_b[y][x] = b[(start + y) * kN + col];
    __syncthreads();  // the tiles are full
    for (int k = 0; k < kTile; ++k) sum += from_a[y][k] * from_b[k][x];
    __syncthreads();  // and nobody still reads them
  }
  c[row * kN + col] = sum;
}

__global__ void fill(float* values) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = float(i * 7919 % 1009) / 1009 - 0.5f;
}

int main() {
  lab::DeviceArray<float> a(kDown * kTile * kK), b(kK * kN), c(kDown * kTile * kN);
  fill<<<a.size() / 256, 256>>>(a.data());
  fill<<<b.size() / 256, 256>>>(b.data());

  printf("%d x %d tiles; the bands that the first %d programs need\n", kDown, kAcross, kWave);
  printf("group  of A  of B  bands  answer %10s\n", "time");
  std::vector<float> in_row_order;
  bool all_same = true;
  for (int group : {1, 2, 4, kDown}) {
    std::set<int> of_a, of_b;
    for (int program = 0; program < kWave; ++program) {
      of_a.insert(tile_of(program, group).y);
      of_b.insert(tile_of(program, group).x);
    }
    lab::check(cudaMemset(c.data(), 0, c.size() * sizeof(float)));
    const dim3 block(kTile, kTile);
    const auto multiply = [&] {
      product<<<kDown * kAcross, block>>>(a.data(), b.data(), c.data(), group);
    };
    multiply();
    lab::check(cudaGetLastError());
    if (group == 1) in_row_order = c.to_host();
    const bool same = group == 1 || c.to_host() == in_row_order;
    all_same &= same;
    printf("%5d %5zu %5zu %6zu  %-7s", group, of_a.size(), of_b.size(), of_a.size() + of_b.size(),
           same ? "same" : "DIFFERS");
    lab::print_time(lab::median_time(multiply));
    printf("\n");
  }
  return all_same ? 0 : 1;
}
