// memory against length, for 16 heads of 64 in fp32
//
// Both versions need q, k, v, the output and the lse; the materialised one needs the scores too.
// The lengths double until that is more than the whole card. On a GPU the flash kernel runs at
// each, on zeros, where the last query's lse must be the log of the length.
#include <cstdio>

#include "../register_tiles.cuh"
#include "device/cuda_check.cuh"

constexpr int kHeads = 16, kD = 64;

__global__ void flash(Attention<float> all) {
  RegisterTiles<kD>().attend(all.head(blockIdx.x), 64 * (gridDim.y - 1 - blockIdx.y), kD, kD);
}

bool flash_is_right(float* memory, int tokens) {
  size_t size = size_t(kHeads) * tokens * kD;
  lab::check(cudaMemset(memory, 0, 3 * size * sizeof(float)));
  Attention<float> all{memory,
                       memory + size,
                       memory + 2 * size,
                       memory + 3 * size,
                       memory + 4 * size,
                       kHeads,
                       tokens,
                       tokens,
                       kD,
                       true};
  flash<<<dim3(kHeads, tokens / 64), RegisterTiles<kD>::kThreads,
          sizeof(RegisterTiles<kD>::Shared)>>>(all);
  lab::check(cudaGetLastError());
  float lse = 0;
  lab::check(cudaMemcpy(&lse, all.lse + kHeads * tokens - 1, sizeof lse, cudaMemcpyDeviceToHost));
  return std::abs(lse - std::log(tokens)) < 1e-4;
}

int main() {
  constexpr double kMiB = 1 << 20;
  size_t unused = 0, card = 0;
  lab::check(cudaMemGetInfo(&unused, &card));
  bool right = true, scores_fit = true;
  printf("tokens    flash MiB         materialised MiB\n");
  for (int tokens = 1024; scores_fit; tokens *= 2) {
    size_t floats = size_t(kHeads) * tokens * (4 * kD + 1),
           scores = size_t(kHeads) * tokens * tokens;
    lab::DeviceArray<float> memory(floats);
    scores_fit = (floats + scores) * sizeof(float) <= card;
    bool ran = lab::kOnGpu && flash_is_right(memory.data(), tokens);
    printf("%6d %12.0f %-6s %18.0f %s\n", tokens, 4 * double(floats) / kMiB,
           ran           ? "ran"
           : lab::kOnGpu ? "WRONG"
                         : "fits",
           4 * double(floats + scores) / kMiB, scores_fit ? "fits" : "does not fit");
    right &= ran || !lab::kOnGpu;
  }
  return right ? 0 : 1;
}
