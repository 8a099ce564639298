#include "streams.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <list>
#include <unordered_map>
#include <utility>

#include "api.hpp"
#include "child_launches.hpp"
#include "devices.hpp"
#include "emulator/runtime/control.hpp"
#include "graphs.hpp"
#include "thread.hpp"
#include "watchdog.hpp"

namespace lab::emu {
namespace {

constexpr size_t kLongestQueue = 4096;
constexpr size_t kMostRetiredStreams = 256;
constexpr size_t kMostHeldBytes = size_t{32} << 20;

struct Queued {
  Operation operation;
  std::function<void(const Operation&)> run;
  size_t held_bytes;
  std::shared_ptr<void> keeps;
};

struct State {
  State() { host.tick(kHostStream); }

  std::deque<Stream> streams;
  std::vector<Stream*> retired;
  std::unordered_map<cudaStream_t, Stream*> by_handle;
  uintptr_t handles = 0;
  uint64_t serials = 0;
  std::array<Stream*, kMaxDevices> legacy{}, per_thread{};
  std::list<Queued> queue;
  size_t held_bytes = 0;
  VectorClock host, device_work;
  uint64_t overlaps = 0;
  const Operation* host_operation = nullptr;
  bool alone = false, is_in_part = false;
  double milliseconds = 0;
};

State& state() {
  static auto* const all = new State;
  return *all;
}

Stream& default_stream(bool legacy) {
  Stream*& stream = (legacy ? state().legacy : state().per_thread).at(current_device());
  if (stream == nullptr) {
    stream = &new_stream(true);
    stream->is_legacy = legacy;
  }
  return *stream;
}

void forget_the_past() {
  clear_timeline();
  state().host_operation = nullptr;
}

void thin_the_past() {
  if (thin_timeline()) state().host_operation = nullptr;
}

// The first few queued operations settle it in nearly every program; a long queue is let be.
bool precedes_the_queue(const Operation& operation) {
  constexpr size_t kLongestScan = 256;
  const auto& queue = state().queue;
  return queue.size() <= kLongestScan &&
         std::all_of(queue.begin(), queue.end(),
                     [&](const Queued& later) { return later.operation.follows(operation); });
}

// Every clock has a place for each stream, so those of streams that are gone must be used again.
// The host's clock covers all that such a place has counted, and so the count just goes on.
Stream& vacant_stream() {
  auto& retired = state().retired;
  const auto is_done = [](const Stream* stream) {
    return !stream->capture && state().host[stream->id] >= stream->clock[stream->id];
  };
  if (retired.size() >= kMostRetiredStreams &&
      std::none_of(retired.begin(), retired.end(), is_done)) {
    wait_for_everything();
  }
  const auto over = std::find_if(retired.begin(), retired.end(), is_done);
  if (over == retired.end()) {
    Stream& stream = state().streams.emplace_back();
    stream.id = state().streams.size();
    return stream;
  }
  Stream& stream = **over;
  retired.erase(over);
  stream.clock = {};
  stream.polls = stream.priority = 0;
  stream.attributes.clear();
  return stream;
}

// On the host, and by the rules of the legacy stream.
VectorClock outside_dependencies(const Stream& stream) {
  VectorClock clock = state().host;
  if (stream.is_legacy) {
    for (const Stream& other : state().streams) {
      if (other.device != stream.device || !other.waits_for_legacy) continue;
      forbid_during_capture(other, cudaErrorStreamCaptureImplicit);
      if (&other != &stream) clock.merge(other.clock);
    }
  } else if (const Stream* legacy = state().legacy.at(stream.device);
             legacy != nullptr && stream.waits_for_legacy) {
    clock.merge(legacy->clock);
  }
  return clock;
}

}  // namespace

Stream& new_stream(bool waits_for_legacy) {
  Stream& stream = vacant_stream();
  stream.serial = ++state().serials;
  stream.device = current_device();
  stream.waits_for_legacy = waits_for_legacy;
  return stream;
}

void retire_stream(Stream& stream) { state().retired.push_back(&stream); }

cudaStream_t open_handle(Stream& stream) {
  constexpr uintptr_t kSpacing = 256;  // clear of the handles that CUDA reserves
  auto* const handle = reinterpret_cast<cudaStream_t>(++state().handles * kSpacing);
  state().by_handle[handle] = &stream;
  return handle;
}

void close_handle(cudaStream_t handle) {
  retire_stream(stream_of(handle));
  state().by_handle.erase(handle);
}

Stream& stream_of(cudaStream_t handle) {
  if (Stream* special = child_stream(handle)) return *special;
  if (handle == nullptr) return default_stream(!options().per_thread_default_stream);
  if (handle == cudaStreamLegacy || handle == cudaStreamPerThread) {
    return default_stream(handle == cudaStreamLegacy);
  }
  const auto found = state().by_handle.find(handle);
  if (found != state().by_handle.end()) return *found->second;
  fail_with(cudaErrorInvalidResourceHandle, "invalid-handle",
            "this stream was never created, or has been destroyed",
            "Make it with cudaStreamCreate first.");
}

std::vector<Stream*> streams_capturing(const Capture& capture) {
  std::vector<Stream*> members;
  for (Stream& stream : state().streams) {
    if (stream.capture.get() == &capture) members.push_back(&stream);
  }
  return members;
}

void forbid_during_capture(const Stream& stream, cudaError_t error) {
  if (!stream.capture) return;
  stream.capture->invalidated = true;
  throw ApiError{error};
}

void forbid_during_strict_capture() {
  if (current != nullptr) return;
  for (const Stream& stream : state().streams) {
    const Capture* capture = stream.capture.get();
    if (capture == nullptr || capture->mode == cudaStreamCaptureModeRelaxed) continue;
    if (capture->mode == cudaStreamCaptureModeGlobal ||
        capture->capturer == std::this_thread::get_id()) {
      forbid_during_capture(stream, cudaErrorStreamCaptureUnsupported);
    }
  }
}

void limit_queue() {
  if (state().queue.size() >= kLongestQueue) wait_for_everything();
  thin_the_past();
}

void limit_held_memory() {
  if (state().held_bytes > kMostHeldBytes) wait_for_everything();
}

VectorClock dependencies(Stream& stream) {
  VectorClock clock = outside_dependencies(stream);
  clock.merge(stream.clock);
  return clock;
}

void enqueue(Stream& stream, Work work) {
  if (current != nullptr) return adopt_child(stream, std::move(work));
  if (stream.capture) {
    require(!stream.capture->invalidated, cudaErrorStreamCaptureInvalidated);
    stream.frontier = {stream.capture->graph->add(std::move(work), stream.frontier)};
    return;
  }
  limit_queue();
  const VectorClock outside = outside_dependencies(stream);
  stream.clock.merge(outside);
  stream.clock.tick(stream.id);
  stream.polls = 0;
  enqueue_at(stream.id, stream.clock, std::move(work), outside[stream.id]);
}

void enqueue_at(size_t stream, const VectorClock& clock, Work work, uint64_t settled) {
  if (work.busies_device) {
    if (!clock.covers(state().device_work)) ++state().overlaps;
    state().device_work.merge(clock);
  }
  if (work.is_callback) watch_for_callback(clock);
  Operation operation;
  operation.stream = stream;
  operation.clock = clock;
  operation.name = std::move(work.name);
  if (work.launch && work.launch->is_dependent) operation.settled = settled;
  state().queue.push_back(
      {std::move(operation), std::move(work.run), work.held_bytes, std::move(work.keeps)});
  state().held_bytes += work.held_bytes;
  state().host.tick(kHostStream);
  state().host_operation = nullptr;
}

void run_within(const Operation& operation, const Work& work, const Nesting& nesting) {
  state().is_in_part = nesting.part != nullptr;
  running_alone() ? forget_the_past() : thin_the_past();
  Operation part = operation;
  part.name = work.name;
  part.nesting = nesting;
  if (sticky_error() == cudaSuccess) work.run(part);
}

bool is_over(const VectorClock& clock) { return state().host.covers(clock); }

void wait_for(const VectorClock& clock) {
  if (current != nullptr) return;  // what a kernel frees or reuses is its own affair
  auto& queue = state().queue;
  for (auto at = queue.begin(); at != queue.end();) {
    const Operation& operation = at->operation;
    if (operation.clock[operation.stream] > clock[operation.stream]) {
      ++at;
      continue;
    }
    const Queued next = std::move(*at);
    at = queue.erase(at);
    state().held_bytes -= next.held_bytes;
    state().alone = !next.operation.settled && follows_whole_timeline(next.operation) &&
                    precedes_the_queue(next.operation);
    state().is_in_part = false;
    state().alone ? forget_the_past() : thin_the_past();
    if (sticky_error() == cudaSuccess) next.run(next.operation);
    state().milliseconds += 0.01;
  }
  state().host.merge(clock);
  state().host_operation = nullptr;
  if (queue.empty()) forget_the_past();
}

void wait_for_stream(Stream& stream) {
  forbid_during_capture(stream, cudaErrorStreamCaptureUnsupported);
  wait_for(stream.is_legacy ? dependencies(stream) : stream.clock);
}

void wait_for_device(int device) {
  VectorClock clock;
  for (const Stream& stream : state().streams) {
    if (stream.device != device) continue;
    forbid_during_capture(stream, cudaErrorStreamCaptureUnsupported);
    clock.merge(stream.clock);
  }
  wait_for(clock);
}

void wait_for_everything() {
  VectorClock clock;
  for (const Queued& queued : state().queue) clock.merge(queued.operation.clock);
  wait_for(clock);
}

uint64_t take_overlaps() { return std::exchange(state().overlaps, 0); }

bool running_alone() { return state().alone && !state().is_in_part; }

const Operation* host_operation() {
  State& all = state();
  if (all.host_operation == nullptr && !all.queue.empty()) {
    Operation operation;
    operation.clock = all.host;
    operation.name = "the host";
    all.host_operation = &begin_operation(std::move(operation), 1);
  }
  return all.host_operation;
}

Work callback_work(const std::function<void()>& function) {
  const auto call = [function](const Operation& operation) {
    state().host_operation = &begin_operation(operation, 1);
    function();
    state().host_operation = nullptr;
  };
  return {.name = "a host callback",
          .run = call,
          .busies_device = false,
          .type = cudaGraphNodeTypeHost,
          .is_callback = true};
}

double virtual_milliseconds() { return state().milliseconds; }

}  // namespace lab::emu
