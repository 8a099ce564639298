// For a kernel whose blocks stay and loop over the work.
#pragma once

// How many of its blocks the whole card holds at once.
template <class Kernel>
int resident_blocks(Kernel kernel, int threads) {
  int device = 0, sms = 0, each = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0);
  return sms * each;
}
