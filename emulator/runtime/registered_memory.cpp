#include "registered_memory.hpp"

#include <map>

namespace lab::emu {

std::atomic<uintptr_t> registered_start = 0, registered_end = 0;

namespace {

// By their ends, so that the first above an address is the one that may hold it.
std::map<uintptr_t, Allocation>& ranges() {
  static auto* const all = new std::map<uintptr_t, Allocation>;
  return *all;
}

void publish_extent() {
  registered_start = ranges().empty() ? 0 : ranges().begin()->second.base;
  registered_end = ranges().empty() ? 0 : ranges().rbegin()->first;
}

}  // namespace

Allocation* registered_range(uintptr_t address, size_t bytes) {
  const auto found = ranges().upper_bound(address);
  return found != ranges().end() && found->second.holds(address, bytes) ? &found->second : nullptr;
}

bool register_range(uintptr_t address, size_t bytes) {
  const auto next = ranges().upper_bound(address);
  if (next != ranges().end() && next->second.base < address + bytes) return false;
  Allocation& range = ranges()[address + bytes];
  range.base = address;
  range.size = bytes;
  range.space = Space::Pinned;
  range.shadow.resize(bytes);
  range.shadow.mark_all(true);
  publish_extent();
  return true;
}

bool unregister_range(uintptr_t address) {
  const Allocation* range = registered_range(address);
  if (range == nullptr || range->base != address) return false;
  forget_stamped(*range);
  ranges().erase(address + range->size);
  publish_extent();
  return true;
}

}  // namespace lab::emu
