// Streams and events.
#include <algorithm>
#include <set>

#include "api.hpp"
#include "child_launches.hpp"
#include "slips.hpp"
#include "streams.hpp"
#include "thread.hpp"

using namespace lab::emu;

struct CUevent_st {
  bool keeps_time = true;
  VectorClock clock;
  std::shared_ptr<double> milliseconds;  // null until recorded
  std::shared_ptr<Capture> capture;
  std::vector<cudaGraphNode_t> frontier;
  int polls = 0;
};

namespace {

std::set<cudaEvent_t>& events() {
  static auto* const all = new std::set<cudaEvent_t>;
  return *all;
}

CUevent_st& event_of(cudaEvent_t handle) {
  if (events().count(handle) == 0) {
    fail_with(cudaErrorInvalidResourceHandle, "invalid-handle",
              "this event was never created, or has been destroyed",
              "Make it with cudaEventCreate first.");
  }
  return *handle;
}

// Work is never ready at the first look, and always at the second, so polling loops end.
void poll(const VectorClock& clock, int& polls) {
  require(is_over(clock) || polls++ > 0, cudaErrorNotReady);
  wait_for(clock);
}

constexpr int kGreatestPriority = -5;

void create_stream(cudaStream_t* handle, unsigned flags, int priority) {
  Stream& stream = new_stream((flags & cudaStreamNonBlocking) == 0);
  stream.priority = std::clamp(priority, kGreatestPriority, 0);
  *handle = open_handle(stream);
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return api([&] { create_stream(stream, 0, 0); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return api([&] { create_stream(stream, flags, 0); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return api([&] { create_stream(stream, flags, priority); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return api([&] {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = kGreatestPriority;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api([&] {
    require(stream > cudaStreamPerThread, cudaErrorInvalidResourceHandle);
    close_handle(stream);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api([&] {
    forbid_during_strict_capture();
    wait_for_stream(stream_of(stream));
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api([&] {
    forbid_during_capture(stream_of(stream), cudaErrorStreamCaptureUnsupported);
    poll(stream_of(stream).clock, stream_of(stream).polls);
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t event_handle, unsigned) {
  return api([&] {
    Stream& stream = stream_of(handle);
    const CUevent_st& event = event_of(event_handle);
    if (current != nullptr) return wait_among_children(stream, event_handle);
    if (event.milliseconds) forbid_during_capture(stream, cudaErrorStreamCaptureIsolation);
    if (!event.capture) return stream.clock.merge(event.clock);
    require(!streams_capturing(*event.capture).empty());
    if (!stream.capture) {
      stream.capture = event.capture;
      stream.frontier.clear();
    }
    if (stream.capture != event.capture) forbid_during_capture(stream, cudaErrorStreamCaptureMerge);
    for (cudaGraphNode_t node : event.frontier) {
      if (std::count(stream.frontier.begin(), stream.frontier.end(), node) == 0)
        stream.frontier.push_back(node);
    }
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned) {
  return api([&] {
    enqueue(stream_of(stream), callback_work([=] { callback(stream, cudaSuccess, data); }));
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api([&] { enqueue(stream_of(stream), callback_work([=] { function(data); })); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return api([&] {
    *event = new CUevent_st;
    (*event)->keeps_time = (flags & cudaEventDisableTiming) == 0;
    events().insert(*event);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return cudaEventCreate(event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api([&] {
    events().erase(&event_of(event));
    delete event;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t stream_handle) {
  return api([&] {
    Stream& stream = stream_of(stream_handle);
    CUevent_st& event = event_of(handle);
    if (current != nullptr) return record_among_children(stream, handle);
    event.capture = stream.capture;
    event.polls = 0;
    if (stream.capture) {
      event.milliseconds = nullptr;
      event.frontier = stream.frontier;
      return;
    }
    event.milliseconds = std::make_shared<double>();
    const auto stamp = [time = event.milliseconds](const Operation&) {
      *time = virtual_milliseconds();
    };
    enqueue(stream, {.name = "an event", .run = stamp, .busies_device = false});
    event.clock = stream.clock;
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  if (flags != cudaEventRecordDefault) refuse("an event as a node of a graph", LAB_CALLER);
  return cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api([&] {
    require(!event_of(event).capture);
    wait_for(event->clock);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api([&] {
    require(!event_of(event).capture);
    poll(event->clock, event->polls);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return api([&] {
    for (const CUevent_st* event : {&event_of(start), &event_of(stop)}) {
      require(event->keeps_time && event->milliseconds, cudaErrorInvalidResourceHandle);
    }
    if (!is_over(stop->clock)) note_early_timing(calling_site());
    require(is_over(stop->clock), cudaErrorNotReady);
    wait_for(start->clock);
    *milliseconds = float(*stop->milliseconds - *start->milliseconds);
  });
}
