// Ordinary host memory that cudaHostRegister pinned. It lies outside the arena, with no room around
// it, so it is checked for races alone.
#pragma once

#include <atomic>

#include "memory.hpp"

namespace lab::emu {

// From the first registered byte to the last. Host threads look at it without the lock.
extern std::atomic<uintptr_t> registered_start, registered_end;
inline bool may_be_registered(uintptr_t address) {
  return address < registered_end.load(std::memory_order_relaxed) &&
         address >= registered_start.load(std::memory_order_relaxed);
}

// The range that holds all of these bytes, or null.
Allocation* registered_range(uintptr_t address, size_t bytes = 1);
inline bool is_registered(uintptr_t address) {
  return may_be_registered(address) && registered_range(address) != nullptr;
}
// The allocation of the arena that `address` is in or near, else the registered range that holds
// all of these bytes, else null.
inline Allocation* global_memory_at(uintptr_t address, size_t bytes = 1) {
  if (in_arena(address)) return allocation_near(address);
  return may_be_registered(address) ? registered_range(address, bytes) : nullptr;
}
inline bool is_global(uintptr_t address) { return in_arena(address) || is_registered(address); }

// False if it overlaps another; and if none starts there.
bool register_range(uintptr_t address, size_t bytes);
bool unregister_range(uintptr_t address);

}  // namespace lab::emu
