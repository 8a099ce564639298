// Do not fuse at all: record the five launches as a CUDA graph, and replay it with one call.
//
// That takes away most of the host's work and shortens the gaps between kernels, with no new kernel
// to write. A graph holds its pointers and sizes, so it is recorded again when one changes.
// Still slow: the same five kernels run, and move the same bytes.
#include <tuple>

#include "../scratch.cuh"
#include "layers.cuh"

// Nothing runs here: what `queue` puts in the stream is only written down.
template <class Queue>
cudaGraphExec_t record(Queue queue) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
  queue(stream);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&replay, graph);
  cudaGraphDestroy(graph);
  cudaStreamDestroy(stream);
  return replay;
}

void solve(const float* x, const float* w1, const float* w2, const float* w3, float* out,
           int batch) {
  float* hidden = scratch(size_t(batch) * (kFirst + kSecond));
  auto arguments = std::tuple(x, w1, w2, w3, hidden, out, batch);
  static decltype(arguments) recorded;
  static cudaGraphExec_t replay = nullptr;
  if (arguments != recorded) {
    if (replay != nullptr) cudaGraphExecDestroy(replay);
    replay = record(
        [&](cudaStream_t stream) { five_launches(x, w1, w2, w3, hidden, out, batch, stream); });
    recorded = arguments;
  }
  cudaGraphLaunch(replay, nullptr);
}
