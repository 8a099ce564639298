// Threads clear a tile that a bulk copy then fills, and their zeros may land last.
// lab: needs sm_90a
#include "../hopper.cuh"

__global__ void kernel(const int* in, int* out) {
  __shared__ alignas(16) int tile[64];
  __shared__ uint64_t full;
  tile[threadIdx.x] = 0;  // FAULT race a bulk copy overwrites it with no proxy fence
  set_up(full, 1);
  if (threadIdx.x == 0) expect(full, 128), load(tile, in, 128, full);  // FAULT race land after
  wait(full, 0);
  out[threadIdx.x] = tile[threadIdx.x];
}

int main() { kernel<<<1, 64>>>(managed<int>(32), managed<int>(64)); }
