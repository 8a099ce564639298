// The barrier of all threads in a cluster, at which arriving and waiting are separate steps.
#pragma once

#include "emulator/runtime/thread.hpp"

namespace lab::emu::hopper {

void arrive_at_cluster_barrier(Thread& thread, uintptr_t pc, bool is_relaxed);
void wait_at_cluster_barrier(Thread& thread, uintptr_t pc);

}  // namespace lab::emu::hopper
