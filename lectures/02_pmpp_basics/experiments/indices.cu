// which thread gets which element
//
// Three blocks of four threads cover ten elements. Every thread runs the same code, and only
// blockIdx and threadIdx tell them apart.
#include <cstdio>
#include <vector>

#include "device/cuda_check.cuh"

constexpr int kElements = 10, kThreads = 4, kBlocks = (kElements + kThreads - 1) / kThreads;

struct Identity {
  int block, thread, i, works;
};

// There is a slot for every thread, so that the spare ones can answer too.
__global__ void introduce(Identity* slots, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  slots[i] = {int(blockIdx.x), int(threadIdx.x), i, i < n};
}

void print_row(const char* name, const std::vector<Identity>& threads, int Identity::*field) {
  printf("%-12s", name);
  for (const Identity& one : threads) printf("%s%3d", one.thread == 0 ? " |" : "", one.*field);
  printf("\n");
}

int main() {
  lab::DeviceArray<Identity> slots(kBlocks * kThreads);
  introduce<<<kBlocks, kThreads>>>(slots.data(), kElements);
  lab::check(cudaGetLastError());
  std::vector<Identity> threads = slots.to_host();

  print_row("blockIdx.x", threads, &Identity::block);
  print_row("threadIdx.x", threads, &Identity::thread);
  print_row("i", threads, &Identity::i);
  print_row("i < n", threads, &Identity::works);

  int workers = 0;
  for (const Identity& one : threads) workers += one.works;
  return workers == kElements ? 0 : 1;
}
