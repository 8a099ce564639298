// Registered memory takes part in the same orders as any other, and only its own bytes do.
#include <cassert>

struct {
  int before, parts[4], tickets, sum, copied[4], after;
} host;

__global__ void sum_in_the_last_block(int* parts, int* tickets, int* sum) {
  parts[blockIdx.x] = int(blockIdx.x);
  __threadfence();
  if (atomicAdd(tickets, 1) != 3) return;
  __threadfence();
  *sum = parts[0] + parts[1] + parts[2] + parts[3];
}

int main() {
  for (int round = 0; round < 2; ++round) {
    host.tickets = 0;
    assert(cudaHostRegister(host.parts, 10 * sizeof(int), cudaHostRegisterMapped) == cudaSuccess);
    assert(cudaHostRegister(&host, sizeof host, 0) == cudaErrorHostMemoryAlreadyRegistered);
    cudaGetLastError();
    sum_in_the_last_block<<<4, 1>>>(host.parts, &host.tickets, &host.sum);
    cudaMemcpyAsync(host.copied, host.parts, sizeof host.parts, cudaMemcpyDefault);
    host.before = host.after = round;
    cudaDeviceSynchronize();
    assert(host.sum == 6 && host.copied[3] == 3);
    assert(cudaHostUnregister(host.parts) == cudaSuccess);
  }
}
