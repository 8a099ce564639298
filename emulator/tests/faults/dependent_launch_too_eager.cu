// lab: needs sm_90a
#include "../dependent.cuh"
#include "setup.cuh"

__global__ void produce(float* x) {
  cudaTriggerProgrammaticLaunchCompletion();
  x[0] = x[1];  // FAULT race
}

__global__ void reads_first(float* x) {
  const float early = x[0];  // FAULT race cudaGridDependencySynchronize
  cudaGridDependencySynchronize();
  x[2] = early;
}

__global__ void writes_first(float* x) {
  x[1] = 5;  // FAULT race
  asm volatile("griddepcontrol.wait;" ::: "memory");
}

__global__ void only_one_waits(float* x) {
  if (threadIdx.x == 0) cudaGridDependencySynchronize();
  if (threadIdx.x == 32) x[2] = x[0];  // FAULT race
}

// A write of the bytes that are there already is harmless, and excuses nothing after it.
__global__ void after_equal_bytes(float* x) {
  x[0] = 0;
  x[2] = x[1];
  x[1] = 7;  // FAULT race
}

__global__ void lets_the_next_in() {
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
}
__global__ void two_behind(float* x) { x[2] = x[0]; }  // FAULT race

__global__ void in_a_graph(float* x) { x[2] = x[0]; }  // FAULT race

int main() {
  float* x = device_floats(3);
  for (const auto kernel :
       {after_equal_bytes, reads_first, writes_first, only_one_waits, two_behind}) {
    produce<<<1, 1>>>(x);
    if (kernel == two_behind) launch_early(nullptr, lets_the_next_in, 1);
    launch_early(nullptr, kernel, kernel == only_one_waits ? 64 : 1, x);
  }
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  produce<<<1, 1, 0, stream>>>(x);
  launch_early(stream, in_a_graph, 1, x);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, stream);
}
