#include "setup.cuh"

__global__ void in_order(float* x) { *x += 1; }
__global__ void side_by_side(float* x) { x[1] += *x; }  // FAULT race no edge

int main() {
  float* x = device_floats(2);
  void* arguments[] = {&x};
  const cudaKernelNodeParams ends = {(void*)in_order, 1, 1, 0, arguments};
  const cudaKernelNodeParams sides = {(void*)side_by_side, 1, 1, 0, arguments};
  cudaGraph_t diamond, graph;
  cudaGraphNode_t top, middle[2], bottom, first, second;
  cudaGraphCreate(&diamond, 0);
  cudaGraphAddKernelNode(&top, diamond, nullptr, 0, &ends);
  for (cudaGraphNode_t& node : middle) cudaGraphAddKernelNode(&node, diamond, &top, 1, &sides);
  cudaGraphAddKernelNode(&bottom, diamond, middle, 2, &ends);

  cudaGraphExec_t executable;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddChildGraphNode(&first, graph, nullptr, 0, diamond);
  cudaGraphAddChildGraphNode(&second, graph, &first, 1, diamond);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, nullptr);
}
