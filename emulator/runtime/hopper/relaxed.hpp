// Arrivals and waits that are .relaxed, and the fences that let them order memory after all.
#pragma once

#include "emulator/runtime/knowledge.hpp"
#include "emulator/runtime/ptx_operands.hpp"

namespace lab::emu::hopper {

struct RelaxedState {
  // What its next relaxed arrival passes on because of a fence that covers only some accesses.
  uint32_t set_up_fence = 0;  // the clock of the last fence.mbarrier_init
  std::shared_ptr<const Outlook> shared_fence;

  // What its relaxed waits have been told, and a fence would make good.
  Seen unfenced;
  Acquired unfenced_logs;

  const Site *arrival = nullptr, *wait = nullptr;  // the last of each
};

// `is_local` says that only the thread's own block waits on that barrier.
void arrive_relaxed(Knowledge& gathered, Thread& thread, const Site* site, bool is_local);
void wait_relaxed(Knowledge& passed_on, Thread& thread);

void run_set_up_fence(const ptx::Operands& operands);  // fence.mbarrier_init
void run_half_fence(const ptx::Operands& operands);    // fence.acquire and fence.release
// The half of a .sync_restrict fence that the instruction names.
void fence_shared_memory(const ptx::Operands& operands);

// As comes_before(), for an access to the shared memory of `owner`.
bool comes_before_in(const Block& owner, const Stamp& earlier, const Thread& thread);

}  // namespace lab::emu::hopper
