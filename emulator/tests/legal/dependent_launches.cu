// What a dependent launch may do before it waits, and who need not wait at all.
// lab: needs sm_90a
#include <cassert>

#include "../dependent.cuh"

__managed__ int weight, total, aside;

__global__ void set_weight() { weight = 2; }

// It waits before it lets the next one in, so that one may read `weight` at once.
__global__ void waits_then_triggers() {
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
  total += weight;
}

__global__ void one_waits_for_all() {
  cudaTriggerProgrammaticLaunchCompletion();
  const int early = weight;
  if (threadIdx.x == 0) cudaGridDependencySynchronize();
  __syncthreads();
  if (threadIdx.x == 40) total += early;
}

__global__ void never_waits() { total += 1; }
__global__ void elsewhere() { aside += 1; }

int main() {
  cudaStream_t stream, other;
  cudaStreamCreate(&stream);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  elsewhere<<<1, 1, 0, other>>>();  // still queued, so the emulator forgets nothing

  set_weight<<<1, 1, 0, stream>>>();
  launch_early(stream, waits_then_triggers, 1);
  for (int i = 0; i < 3; ++i) launch_early(stream, one_waits_for_all, 64);

  // The host, the legacy stream and a graph's start each come between two kernels.
  cudaStreamSynchronize(stream);
  launch_early(stream, never_waits, 1);
  never_waits<<<1, 1>>>();
  launch_early(stream, never_waits, 1);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  launch_early(stream, never_waits, 1);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  for (int i = 0; i < 2; ++i) cudaGraphLaunch(executable, stream);

  assert(cudaDeviceSynchronize() == cudaSuccess && total == 13 && aside == 1);
}
