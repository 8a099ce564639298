#include "child_launches.hpp"

#include <list>

#include "hindsight.hpp"
#include "thread.hpp"

namespace lab::emu {
namespace {

using Waits = std::map<size_t, uint64_t>;  // for some lanes, how much of each is over

// A stream, as one grid uses it.
struct Lane {
  size_t id = 0;
  uint64_t length = 0;
  std::shared_ptr<const Waits> waits = std::make_shared<Waits>();
};

struct Child {
  Work work;
  Nesting nesting;
};

// Of the grid that is running.
struct Family {
  std::list<Child> ordinary, tails;
  std::map<std::pair<uint64_t, uint32_t>, Lane> lanes;  // by stream, and by block for a block's own
  size_t lane_count = 0;
  std::map<cudaEvent_t, Waits> events;
  std::map<std::pair<uint32_t, uint32_t>, cudaError_t> errors;  // by block and thread
};

struct Children {
  Stream of_the_block, tail, forgotten;
  Family family;
  std::list<Child> pending;
  bool is_draining = false;
};

Children& children() {
  static auto* const all = new Children;
  return *all;
}

Lane& lane_of(const Stream& stream) {
  Children& all = children();
  const uint32_t block = &stream == &all.of_the_block ? current->block->serial : 0;
  Lane& lane = all.family.lanes[{stream.serial, block}];
  if (lane.id == 0 || &stream == &all.forgotten) lane = {++all.family.lane_count};
  return lane;
}

Part next_in(Lane& lane) {
  const auto follows = [id = lane.id, waits = lane.waits](const Part& other) {
    const auto awaited = waits->find(other.lane);
    return other.lane == id || (awaited != waits->end() && awaited->second >= other.position);
  };
  return {lane.id, ++lane.length, follows, Hindsight(*current)};
}

}  // namespace

Stream* child_stream(cudaStream_t handle) {
  if (current == nullptr) return nullptr;
  Children& all = children();
  Stream* const stream = handle == cudaStreamTailLaunch      ? &all.tail
                         : handle == cudaStreamFireAndForget ? &all.forgotten
                         : handle <= cudaStreamPerThread     ? &all.of_the_block
                                                             : nullptr;
  if (stream != nullptr) stream->device = current->block->grid->launch->device;
  return stream;
}

void adopt_child(const Stream& stream, Work work) {
  Family& family = children().family;
  const Nesting& parent = current->block->grid->operation->nesting;
  if (&stream == &children().tail) {
    family.tails.push_back({std::move(work), parent.next_round()});
  } else {
    family.ordinary.push_back({std::move(work), parent.start(next_in(lane_of(stream)))});
  }
}

void record_among_children(const Stream& stream, cudaEvent_t event) {
  const Lane& lane = lane_of(stream);
  (children().family.events[event] = *lane.waits)[lane.id] = lane.length;
}

void wait_among_children(const Stream& stream, cudaEvent_t event) {
  Lane& lane = lane_of(stream);
  Waits waits = *lane.waits;
  for (const auto& [id, length] : children().family.events[event])
    waits[id] = std::max(waits[id], length);
  lane.waits = std::make_shared<Waits>(std::move(waits));
}

void run_children(const Operation& parent) {
  Children& all = children();
  all.pending.splice(all.pending.begin(), all.family.tails);
  all.pending.splice(all.pending.begin(), all.family.ordinary);
  all.family = {};
  if (std::exchange(all.is_draining, true)) return;
  while (!all.pending.empty()) {
    const Child next = std::move(all.pending.front());
    all.pending.pop_front();
    run_within(parent, next.work, next.nesting);
  }
  all.is_draining = false;
}

cudaError_t& last_error_of_thread() {
  return children().family.errors[{current->block->serial, current->id}];
}

}  // namespace lab::emu
