#include "handoffs.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <unordered_map>

#include "counters.hpp"
#include "hopper.hpp"
#include "knowledge.hpp"
#include "registered_memory.hpp"

namespace lab::emu {

struct ReleaseLog {
  struct Release {
    size_t position;
    Outlook outlook;
    std::shared_ptr<const std::vector<Fence>> fences;  // all of that block's
    // Where it is listed under another block of the cluster: that one's rank, and its size.
    size_t rank = 0, threads = 0;

    [[nodiscard]] bool covers(const Fence& fence, const Stamp& earlier) const {
      return threads == 0 ? fence.outlook.has_seen(earlier.thread, earlier.clock)
                          : Team::includes(fence.outlook.seen, earlier, rank, threads);
    }
  };
  struct Inherited {
    size_t position;
    LogPrefix prefix;
  };

  size_t length = 0;
  bool is_global = false;  // its flag, and so presumably what that announces
  std::unordered_map<uint32_t, std::vector<Release>> by_block;
  std::vector<Inherited> inherited;  // what the releasing threads had acquired elsewhere
};

struct ReleaseLogs {
  std::map<std::pair<uintptr_t, uint32_t>, ReleaseLog> by_place;
  size_t releases = 0;  // since they were last thinned
};

namespace {

std::shared_ptr<ReleaseLogs>& latest_logs() {
  static auto* const logs = new std::shared_ptr<ReleaseLogs>;
  return *logs;
}

// Each block has its own shared memory at the same addresses.
std::pair<uintptr_t, uint32_t> place(const Thread& thread, uintptr_t address) {
  if (is_global(address)) return {address, 0};
  if (const auto [array, owner] = hopper::remote_array_near(*thread.block, address); array)
    return {shared_arrays()[array->index].base + (address - array->base), owner->serial};
  return {address, thread.block->serial};
}

bool released_in(const LogPrefix& prefix, const Stamp& earlier, bool same_block) {
  const auto found = prefix.log->by_block.find(earlier.block);
  if (found == prefix.log->by_block.end()) return false;
  return std::any_of(found->second.rbegin(), found->second.rend(), [&](const auto& release) {
    if (release.position >= prefix.length || !release.fences) return false;
    return std::any_of(release.fences->rbegin(), release.fences->rend(), [&](const Fence& fence) {
      return ((same_block && release.threads == 0) || fence.reaches_other_blocks) &&
             (fence.covers_global || !prefix.log->is_global) && release.covers(fence, earlier) &&
             release.outlook.has_seen(fence.outlook.thread, fence.outlook.clock);
    });
  });
}

}  // namespace

Outlook outlook_of(const Thread& thread) {
  Outlook outlook{thread.id, ++thread.block->grid->clock, thread.block->barrier_clock, {}};
  for (unsigned lane = 0; lane < 32; ++lane) {
    outlook.lane_clocks[lane] = thread.warp->last_sync(thread.lane(), lane);
  }
  if (const Block& block = *thread.block; block.team) {
    join(outlook.seen = thread.seen, block.seen);
    outlook.first_entry = block.team->entry(block.rank, 0);
  }
  return outlook;
}

bool Outlook::has_seen(uint32_t other_thread, uint32_t other_clock) const {
  if (other_thread == thread) return other_clock < clock;
  return other_clock < barrier_clock || other_clock < clock_in(seen, first_entry + other_thread) ||
         (other_thread / 32 == thread / 32 && other_clock < lane_clocks[other_thread % 32]);
}

void merge(Acquired& into, const Acquired& from) {
  for (const LogPrefix& prefix : from) {
    const auto same = std::find_if(into.begin(), into.end(),
                                   [&](const LogPrefix& mine) { return mine.log == prefix.log; });
    if (same == into.end()) {
      into.push_back(prefix);
    } else {
      same->length = std::max(same->length, prefix.length);
      same->fenced_length = std::max(same->fenced_length, prefix.fenced_length);
    }
  }
}

Acquired all_acquired(const Thread& thread) {
  Acquired all = thread.acquired;
  merge(all, thread.block->acquired);
  return all;
}

std::shared_ptr<ReleaseLogs> logs_of_earlier_grids() { return latest_logs(); }

size_t recent_releases() { return latest_logs() ? latest_logs()->releases : 0; }

void thin_releases(const Serials& kept) {
  if (!latest_logs()) return;
  latest_logs()->releases = 0;
  for (auto& [place, log] : latest_logs()->by_place)
    std::erase_if(log.by_block, [&](const auto& block) { return !kept.contains(block.first); });
}

void forget_releases() { latest_logs().reset(); }

void acquire_fence(Thread& thread, bool reaches_other_blocks, bool covers_global) {
  summary().order_matters = true;
  if (covers_global && thread.block->team) hopper::acquire_relaxed_waits(thread);
  if (!reaches_other_blocks) return;
  merge(thread.acquired, thread.block->acquired);
  for (LogPrefix& prefix : thread.acquired) prefix.fenced_length = prefix.length;
}

void release_fence(Thread& thread, bool reaches_other_blocks, bool covers_global) {
  auto& fences = thread.block->fences;
  if (!fences) fences = std::make_shared<std::vector<Fence>>();
  fences->push_back({outlook_of(thread), reaches_other_blocks, covers_global});
  summary().order_matters = thread.has_fenced = true;
  thread.last_idle_atomic = nullptr;
}

void fence(Thread& thread, bool reaches_other_blocks) {
  acquire_fence(thread, reaches_other_blocks, true);
  release_fence(thread, reaches_other_blocks, true);
}

void acquire(Thread& thread, uintptr_t address) {
  const auto& logs = thread.block->grid->release_logs;
  if (!logs) return;
  const auto found = logs->by_place.find(place(thread, address));
  if (found == logs->by_place.end()) return;
  merge(thread.acquired, {{&found->second, found->second.length}});
}

void release(Thread& thread, uintptr_t address) {
  const Block& block = *thread.block;
  if (!block.fences) return;
  auto& logs = block.grid->release_logs;
  if (!logs) latest_logs() = logs = std::make_shared<ReleaseLogs>();
  ++logs->releases;
  ReleaseLog& log = logs->by_place[place(thread, address)];
  log.is_global = is_global(address);
  const Outlook outlook = outlook_of(thread);
  log.by_block[block.serial].push_back({log.length, outlook, block.fences});
  for (size_t rank = 0; block.team && rank < block.team->blocks.size(); ++rank) {
    if (rank == block.rank) continue;
    log.by_block[block.team->blocks[rank]->serial].push_back(
        {log.length, outlook, block.fences, rank, block.team->threads});
  }
  for (const LogPrefix& prefix : all_acquired(thread)) {
    if (prefix.log != &log) log.inherited.push_back({log.length, prefix});
  }
  ++log.length;
}

bool was_handed_over(const Stamp& earlier, const Thread& thread, Receipt receipt) {
  if (!thread.block->grid->release_logs) return false;
  Acquired pending = all_acquired(thread);
  if (receipt == Receipt::Fenced) {
    for (LogPrefix& prefix : pending) prefix.length = prefix.fenced_length;
  }
  return was_released_to(std::move(pending), earlier, earlier.block == thread.block->serial);
}

bool was_released_to(Acquired pending, const Stamp& earlier, bool same_block) {
  std::unordered_map<const ReleaseLog*, size_t> searched;
  while (!pending.empty()) {
    const LogPrefix prefix = pending.back();
    pending.pop_back();
    if (searched[prefix.log] >= prefix.length) continue;
    searched[prefix.log] = prefix.length;
    if (released_in(prefix, earlier, same_block)) return true;
    for (const auto& inherited : prefix.log->inherited) {
      if (inherited.position < prefix.length) pending.push_back(inherited.prefix);
    }
  }
  return false;
}

}  // namespace lab::emu
