// One tile that a bulk copy fills twice. A warp calls read(tile, release) for each filling.
#pragma once

#include "hopper.cuh"

template <bool kFences, class Read>
__device__ void fill_twice(const float* in, Read read) {
  __shared__ alignas(16) float tile[64];
  __shared__ uint64_t full, empty;
  set_up(full, 1), set_up(empty, 32);
  for (int lap = 0; lap < 2; ++lap) {
    if (threadIdx.x < 32) {
      wait(full, lap);
      read(tile, [&] { arrive(empty); });
    } else if (threadIdx.x == 32) {
      wait(empty, 1 - lap);
      if (kFences) proxy_fence();
      expect(full, sizeof tile), load(tile, in + 64 * lap, sizeof tile, full);
    }
  }
}
