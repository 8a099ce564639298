// A load from shared memory is over only when its value is used, or at a proxy fence. No barrier
// waits for it, and on an H100 a bulk copy can overtake it.
//
// A thread's loads end in order, so only its last one matters. That one's value is recognised when
// the thread reads it back from an array or a struct.
#pragma once

#include <map>

#include "shared_window.hpp"

namespace lab::emu::hopper {

struct HeldLoad {
  uintptr_t address = 0;
  Stamp load{};
  Stamp use{};  // the last so far
  const Site* used_at = nullptr;
  Stamp refill{};  // of a copy that may have overtaken it
};
using LateUses = std::map<uintptr_t, HeldLoad>;  // those of a block that outlasted a barrier

// For a bulk copy into shared memory that the thread has just started.
void check_held_loads(const Thread& thread, const Spot& to, size_t size);

}  // namespace lab::emu::hopper
