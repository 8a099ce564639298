// Queued work. Nothing runs until something waits for it, and then only what that wait depends on,
// so a program that forgets to synchronise never gets lucky.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <thread>

#include "lab_emulator/graph_api.hpp"
#include "lab_emulator/launch_attributes.hpp"
#include "timeline.hpp"

namespace lab::emu {

struct Launch;

struct Work {
  std::string name;
  std::function<void(const Operation&)> run;
  bool busies_device = true;  // a kernel, copy or memset
  size_t held_bytes = 0;      // memory that is given back once it has run
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  bool is_callback = false;
  std::shared_ptr<const Launch> launch = {};  // of a kernel
  std::shared_ptr<void> keeps = {};           // alive until it has run
  std::function<void()> when_queued = {};     // by each launch of a graph
};

// Streams that add their work to a graph instead of doing it.
struct Capture {
  cudaGraph_t graph = nullptr;
  bool owns_graph = true, invalidated = false;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  std::thread::id capturer;
  const struct Stream* origin = nullptr;
  unsigned long long id = 0;
};

struct Stream {
  size_t id = 0;
  uint64_t serial = 0;  // tells it from an earlier one that had its id
  int device = 0;
  bool is_legacy = false;
  bool waits_for_legacy = true;
  int polls = 0;
  VectorClock clock;

  int priority = 0;
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes;

  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> frontier;  // what the next captured node follows
};

Stream& new_stream(bool waits_for_legacy);
// Its work still runs. Once that is over, a new stream takes its place in the clocks.
void retire_stream(Stream& stream);

// No handle is given out twice, so one that was destroyed stays invalid.
cudaStream_t open_handle(Stream& stream);
void close_handle(cudaStream_t handle);
Stream& stream_of(cudaStream_t handle);
std::vector<Stream*> streams_capturing(const Capture& capture);

// Fail the call, and spoil the capture: one of that stream, or any that forbids this host thread
// to allocate and to wait.
void forbid_during_capture(const Stream& stream, cudaError_t error);
void forbid_during_strict_capture();

// A card's queue is finite too: when it is full, the host waits. Call these before working out
// an operation's clock, and before taking memory.
void limit_queue();
void limit_held_memory();

// All that the next operation in a stream must follow.
VectorClock dependencies(Stream& stream);
void enqueue(Stream& stream, Work work);
// `settled` operations of that stream come first even if the work is a dependent launch.
void enqueue_at(size_t stream, const VectorClock& clock, Work work, uint64_t settled);

// For work that another piece starts: a kernel's child, or the body of a graph's node.
void run_within(const Operation& operation, const Work& work, const Nesting& nesting);
// Calls a function of the program's, in a stream's order.
Work callback_work(const std::function<void()>& function);

bool is_over(const VectorClock& clock);
void wait_for(const VectorClock& clock);
void wait_for_stream(Stream& stream);
void wait_for_device(int device);
void wait_for_everything();

// How many kernels, copies and memsets since the last call were free to run beside an earlier one.
uint64_t take_overlaps();

// True while the running operation is ordered against everything else, past and queued.
bool running_alone();
// The operation that a host access belongs to; null when there is nothing that it could race with.
const Operation* host_operation();

// A made-up clock that only makes later events later. It says nothing about speed.
double virtual_milliseconds();

}  // namespace lab::emu
