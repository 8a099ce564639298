// The copy engine and the tensor cores reach memory by a path of their own. What a thread wrote is
// ordered before their accesses only by way of a fence.proxy.async.
#pragma once

#include "emulator/runtime/ptx_operands.hpp"
#include "shared_window.hpp"

namespace lab::emu::hopper {

void run_proxy_fence(const ptx::Operands& operands);

// Whether a fence comes after an access to that block's memory, and before the thread's next step.
bool is_fenced_in_shared(const Block& owner, const Stamp& write, const Thread& thread);

// For work that the thread has just started, before its own access is recorded. `user` is "wgmma"
// or "a bulk copy".
void check_proxy_fence(Thread& thread, const Spot& spot, size_t size, SiteKind kind,
                       const char* user);
void check_proxy_fence(Thread& thread, Allocation& allocation, uintptr_t address, size_t size,
                       SiteKind kind);

}  // namespace lab::emu::hopper
