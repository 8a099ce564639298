// Streams, events and graphs that destroy themselves.
#pragma once

#include <memory>
#include <type_traits>

#include "error.hpp"

namespace cropkit {

// CUDA's handles are pointers, so unique_ptr can own them.
template <class Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

// It does not wait for the default stream, nor the default stream for it.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    handle_.reset(stream);
  }

  operator cudaStream_t() const { return handle_.get(); }
  void synchronize() const { check(cudaStreamSynchronize(*this), "waiting for a stream"); }

 private:
  Owner<cudaStream_t> handle_{nullptr, cudaStreamDestroy};
};

class Event {
 public:
  Event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    handle_.reset(event);
  }

  // Stands for all that is in the stream so far.
  void record(cudaStream_t stream) {
    check(cudaEventRecord(handle_.get(), stream), "recording an event");
  }
  // The stream's later work waits for the last record(), if there was one. The host does not.
  void hold_back(cudaStream_t stream) const {
    check(cudaStreamWaitEvent(stream, handle_.get()), "waiting for an event");
  }

 private:
  Owner<cudaEvent_t> handle_{nullptr, cudaEventDestroy};
};

// What `queue(stream)` would have run, with the same pointers and sizes, as often as you like.
class Graph {
 public:
  template <class Queue>
  explicit Graph(Queue queue) {
    const Stream stream;
    cudaGraph_t graph = nullptr;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "starting a capture");
    try {
      queue(cudaStream_t(stream));
    } catch (...) {  // or this thread would stay in the capture, where it may not even allocate
      if (cudaStreamEndCapture(stream, &graph) == cudaSuccess) cudaGraphDestroy(graph);
      throw;
    }
    check(cudaStreamEndCapture(stream, &graph), "ending a capture");
    const Owner<cudaGraph_t> description(graph, cudaGraphDestroy);
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, graph), "instantiating a graph");
    handle_.reset(executable);
  }

  void launch(cudaStream_t stream) const {
    check(cudaGraphLaunch(handle_.get(), stream), "launching a graph");
  }

 private:
  Owner<cudaGraphExec_t> handle_{nullptr, cudaGraphExecDestroy};
};

}  // namespace cropkit
