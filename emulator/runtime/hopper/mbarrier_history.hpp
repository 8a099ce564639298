// Who set an mbarrier up, and who has used it since. Each set-up must follow every earlier use, and
// come before every later one.
#pragma once

#include "shared_window.hpp"

namespace lab::emu::hopper {

struct Mbarrier;

struct MbarrierHistory {
  struct SetUp {
    Stamp stamp;
    int count;
  };
  std::vector<SetUp> set_ups;      // several, if no use came between them
  std::vector<Stamp> uses;         // each thread's last, by its entry in the team; or none at all
  std::vector<Stamp> uses_before;  // those set-ups
};

// Each checks the thread's last step against the history, before the barrier changes.
void note_set_up(Mbarrier& barrier, const Thread& thread, int count);
void note_use(Mbarrier& barrier, const Thread& thread);
void note_invalidation(const Mbarrier& barrier, const Thread& thread);

constexpr const char* kSetUpOnce =
    "Let one thread call mbarrier.init, and then put __syncthreads() before any other uses it, "
    "or the cluster's barrier if other blocks do.";

}  // namespace lab::emu::hopper
