// Order between threads that comes from a fence followed by an atomic.
//
// A thread that fences and then changes an atomic *releases* what it wrote before the fence. A
// thread that later touches the same atomic *acquires* it. Vector clocks over a million threads
// would be too large, so each atomic keeps a log of its releases, a thread remembers how much of
// which logs it has seen, and the logs are searched only when two accesses would otherwise race.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "clocks.hpp"
#include "shadow.hpp"

namespace lab::emu {

struct Thread;
struct ReleaseLog;
struct ReleaseLogs;

// What one thread knew of its own block at one moment.
struct Outlook {
  uint32_t thread, clock, barrier_clock;
  std::array<uint32_t, 32> lane_clocks;
  Seen seen = {};          // of its cluster
  size_t first_entry = 0;  // of its own block, in that

  [[nodiscard]] bool has_seen(uint32_t other_thread, uint32_t other_clock) const;
};

Outlook outlook_of(const Thread& thread);

struct Fence {
  Outlook outlook;
  bool reaches_other_blocks;
  bool covers_global;  // memory, as well as shared
};

// The first `length` releases of a log.
struct LogPrefix {
  const ReleaseLog* log;
  size_t length;
  size_t fenced_length = 0;  // those that it had seen by its own last __threadfence()
};
using Acquired = std::vector<LogPrefix>;
void merge(Acquired& into, const Acquired& from);
Acquired all_acquired(const Thread& thread);  // by itself, or by its block

// A lock or a ticket also works between kernels, so a grid goes on with the logs of those that it
// may be running beside. Null if there are none.
std::shared_ptr<ReleaseLogs> logs_of_earlier_grids();
size_t recent_releases();
void thin_releases(const Serials& kept);
void forget_releases();

void fence(Thread& thread, bool reaches_other_blocks);
// Its two halves: the one that comes after seeing a flag, and the one before setting it.
void acquire_fence(Thread& thread, bool reaches_other_blocks, bool covers_global);
void release_fence(Thread& thread, bool reaches_other_blocks, bool covers_global);
void acquire(Thread& thread, uintptr_t address);
void release(Thread& thread, uintptr_t address);
enum class Receipt { Any, Fenced };
bool was_handed_over(const Stamp& earlier, const Thread& thread, Receipt receipt = Receipt::Any);
bool was_released_to(Acquired pending, const Stamp& earlier, bool same_block);

}  // namespace lab::emu
