// Programmatic dependent launches. Kernels still run one after another here, but until a thread of
// such a kernel has waited, or has heard from one that has, it counts as running beside the last.
#pragma once

#include "thread.hpp"

namespace lab::emu {

// Before a grid runs: how many operations of its stream are over when its threads start.
uint64_t settled_at_start(const Operation& operation);
void note_end_of(const Grid& grid);

// For an operation that the thread's own follows by the clocks.
inline bool runs_ahead_of(const Thread& thread, const Operation& other) {
  const Grid& grid = *thread.block->grid;
  if (!grid.launch->is_dependent || thread.has_awaited) return false;
  const size_t stream = grid.operation->stream;
  return other.stream == stream && other.clock[stream] > grid.settled &&
         other.clock[stream] < grid.operation->clock[stream];
}

void await_earlier_kernels(Thread& thread);
void let_next_kernel_start(Thread& thread);

}  // namespace lab::emu
