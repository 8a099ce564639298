#include "timeline.hpp"

#include <algorithm>
#include <deque>

#include "handoffs.hpp"
#include "hopper.hpp"
#include "memory.hpp"

namespace lab::emu {
namespace {

std::deque<Operation>& operations() {
  static auto* const all = new std::deque<Operation>;
  return *all;
}

VectorClock& latest() {
  static auto* const clock = new VectorClock;
  return *clock;
}

const Operation* last_found = nullptr;
size_t serials_last_kept = 0;

std::string coordinates(uint64_t index, dim3 extent) {
  if (extent.y == 1 && extent.z == 1) return std::to_string(index);
  const uint3 at = unflatten(index, extent);
  return "(" + std::to_string(at.x) + ", " + std::to_string(at.y) +
         (extent.z > 1 ? ", " + std::to_string(at.z) : "") + ")";
}

}  // namespace

void VectorClock::tick(size_t stream, uint64_t by) {
  if (ticks_.size() <= stream) ticks_.resize(stream + 1);
  ticks_[stream] += by;
}

bool VectorClock::covers(const VectorClock& other) const {
  for (size_t stream = 0; stream < other.ticks_.size(); ++stream) {
    if ((*this)[stream] < other[stream]) return false;
  }
  return true;
}

void VectorClock::merge(const VectorClock& other) {
  if (ticks_.size() < other.ticks_.size()) ticks_.resize(other.ticks_.size());
  for (size_t i = 0; i < other.ticks_.size(); ++i) ticks_[i] = std::max(ticks_[i], other.ticks_[i]);
}

const Operation& begin_operation(Operation operation, uint64_t serials) {
  auto& all = operations();
  operation.first_serial = all.empty() ? 1 : all.back().first_serial + all.back().serials;
  operation.serials = uint32_t(serials);
  latest().merge(operation.clock);
  return all.emplace_back(std::move(operation));
}

const Operation& operation_of(uint32_t serial) {
  if (last_found == nullptr || !last_found->owns(serial)) {
    const auto after = std::partition_point(
        operations().begin(), operations().end(),
        [&](const Operation& operation) { return operation.first_serial <= serial; });
    last_found = &*std::prev(after);
  }
  return *last_found;
}

bool follows_whole_timeline(const Operation& operation) { return operation.clock.covers(latest()); }

void clear_timeline() {
  operations().clear();
  latest() = {};
  last_found = nullptr;
  drop_all_stamps();
  forget_releases();
  hopper::forget_proxy_fences();
  serials_last_kept = 0;
}

bool thin_timeline() {
  constexpr size_t kFewOperations = 1 << 14, kFewReleases = 1 << 17;
  auto& all = operations();
  if (all.size() < kFewOperations + 2 * serials_last_kept &&
      recent_releases() < kFewReleases + serials_last_kept) {
    return false;
  }
  const Serials kept = stamped_serials();
  const auto is_unnamed = [&](const Operation& operation) {
    const auto serial = kept.lower_bound(operation.first_serial);
    return serial == kept.end() || !operation.owns(*serial);
  };
  // The last one stays, since the numbering goes on from it.
  all.erase(std::remove_if(all.begin(), all.end() - 1, is_unnamed), all.end() - 1);
  thin_releases(kept);
  hopper::forget_proxy_fences(kept);
  last_found = nullptr;
  serials_last_kept = kept.size();
  return true;
}

uint3 unflatten(uint64_t index, dim3 extent) {
  return {unsigned(index % extent.x), unsigned(index / extent.x % extent.y),
          unsigned(index / extent.x / extent.y)};
}

std::string describe(const Stamp& stamp) {
  const Operation& operation = operation_of(stamp.block);
  if (!operation.is_kernel) return operation.name;
  return "thread " + coordinates(stamp.thread, operation.block) + " of block " +
         coordinates(stamp.block - operation.first_serial, operation.grid);
}

}  // namespace lab::emu
