#include "dependent_launches.hpp"

#include <algorithm>
#include <map>

#include "emulator/runtime/control.hpp"
#include "lab_emulator/launch_attributes.hpp"

namespace lab::emu {
namespace {

struct LastKernel {
  uint64_t tick = 0;
  uint64_t settled = 0;  // once all its threads have let the next one start
};

LastKernel& last_kernel_in(size_t stream) {
  static auto* const all = new std::map<size_t, LastKernel>;
  return (*all)[stream];
}

bool is_whole(const Operation& operation) {
  return !operation.nesting.part && operation.nesting.round == 0;
}

}  // namespace

uint64_t settled_at_start(const Operation& operation) {
  const uint64_t before = operation.clock[operation.stream] - 1;
  const LastKernel& last = last_kernel_in(operation.stream);
  if (!operation.settled || !is_whole(operation) || last.tick != before) return before;
  return std::max(*operation.settled, last.settled);
}

void note_end_of(const Grid& grid) {
  const Operation& operation = *grid.operation;
  if (!is_whole(operation)) return;
  const uint64_t tick = operation.clock[operation.stream];
  last_kernel_in(operation.stream) = {
      tick, grid.waits_before_trigger ? tick - 1 : std::min(grid.settled, tick - 1)};
}

void await_earlier_kernels(Thread& thread) {
  Grid& grid = *thread.block->grid;
  thread.block->has_stored = true;  // a barrier now passes on the last kernel's stores
  if (!grid.launch->is_dependent || !options().checked) return;
  grid.waits_before_trigger |= !thread.has_triggered;
  if (std::exchange(thread.has_awaited, true)) return;
  const uint32_t block = thread.block->serial;
  grid.awaits[block].push_back({block, grid.clock, thread.site->id, thread.id});
}

void let_next_kernel_start(Thread& thread) { thread.has_triggered = true; }

}  // namespace lab::emu

using namespace lab::emu;

void cudaGridDependencySynchronize() {
  await_earlier_kernels(device_thread("cudaGridDependencySynchronize", LAB_CALLER));
}

void cudaTriggerProgrammaticLaunchCompletion() {
  let_next_kernel_start(device_thread("cudaTriggerProgrammaticLaunchCompletion", LAB_CALLER));
}
