// Addresses that the host had from the device, and host addresses that no kernel uses.
#include <cassert>

using Change = float (*)(float);

__device__ float twice(float x) { return 2 * x; }
__device__ float thrice(float x) { return 3 * x; }
void report() {}

__device__ float asked[2] = {1, 2}, told[2] = {3, 4}, unused[2] = {5, 6};
__device__ Change kept = twice;

struct Job {
  const float* in;
  Change change;
  void (*when_done)();
  const float* for_the_host;
};

__global__ void tell(Job* job) { *job = {told, thrice, nullptr, nullptr}; }

__global__ void check(Job job, const Job* table, float expected) {
  assert(job.change(job.in[1]) == expected && table->change(table->in[1]) == expected);
  assert(unused[1] == 6);
}

int main() {
  Job job{nullptr, nullptr, report, unused}, *table, *managed;
  cudaGetSymbolAddress((void**)&job.in, asked);
  cudaMemcpyFromSymbol(&job.change, kept, sizeof kept);
  cudaMalloc(&table, sizeof job);
  cudaMemcpy(table, &job, sizeof job, cudaMemcpyHostToDevice);
  check<<<1, 1>>>(job, table, 4);

  cudaMallocManaged(&managed, sizeof job);
  tell<<<1, 1>>>(managed);
  cudaDeviceSynchronize();
  check<<<1, 1>>>(*managed, managed, 12);
  return cudaDeviceSynchronize();
}
