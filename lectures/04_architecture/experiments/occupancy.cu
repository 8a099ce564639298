// how many blocks fit on an SM
//
// A block takes whole warps, a block slot and its shared memory, and the first of those to run out
// sets the limit. Registers count too, but this kernel needs few.
#include <algorithm>
#include <cstdio>

#include "attribute.cuh"

__global__ void nothing() {}

bool show(int threads, int shared_kib) {
  int slots = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  int bytes = shared_kib * 1024, reserved = attribute(cudaDevAttrReservedSharedMemoryPerBlock);
  int by_threads = slots / ((threads + 31) / 32 * 32);
  int by_blocks = attribute(cudaDevAttrMaxBlocksPerMultiprocessor);
  int by_shared =
      attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / std::max(bytes + reserved, 1);
  int predicted = std::min({by_threads, by_blocks, by_shared});
  const char* limit = predicted == by_threads  ? "threads"
                      : predicted == by_blocks ? "block slots"
                                               : "shared memory";

  int blocks = 0;
  lab::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, nothing, threads, bytes));
  printf("%7d %11d %10d %7d %9d%%  %s\n", threads, shared_kib, predicted, blocks,
         100 * blocks * threads / slots, limit);
  return blocks == predicted;
}

int main() {
  printf("threads  shared KiB  predicted  blocks  occupancy  limited by\n");
  bool as_predicted = true;
  for (int threads : {32, 128, 256, 768, 1024}) as_predicted &= show(threads, 0);
  for (int shared_kib : {16, 32, 48}) as_predicted &= show(256, shared_kib);
  return as_predicted ? 0 : 1;
}
