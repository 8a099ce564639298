#include "knowledge.hpp"

#include <algorithm>

#include "emulator/runtime/control.hpp"

namespace lab::emu {

const Block* Team::block_of(const Stamp& stamp) const {
  for (const Block* block : blocks) {
    if (block->serial == stamp.block) return block;
  }
  return nullptr;
}

bool Team::includes(const Seen& seen, const Stamp& stamp) const {
  if (!seen) return false;
  if (is_async(stamp)) {
    const Ticket& ticket = tickets[ticket_of(stamp)];
    return ticket.over_at < clock_in(seen, ticket.channel);
  }
  const Block* block = block_of(stamp);
  return block != nullptr && includes(seen, stamp, block->rank, threads);
}

bool Team::includes(const Seen& seen, const Stamp& stamp, size_t rank, size_t threads) {
  const Team layout{{}, threads, 0, {}};
  return stamp.clock < clock_in(seen, layout.entry(rank, stamp.thread)) ||
         stamp.clock < clock_in(seen, layout.entry_for_all(rank));
}

bool has_heard_of(const Thread& thread, const Stamp& earlier) {
  const Team& team = *thread.block->team;
  return team.includes(thread.seen, earlier) || team.includes(thread.block->seen, earlier);
}

void Knowledge::raise(size_t entry, uint32_t clock) {
  if (clocks_.size() <= entry) clocks_.resize(entry + 1);
  clocks_[entry] = std::max(clocks_[entry], clock);
  copy_.reset();
}

void Knowledge::absorb(const Seen& seen, Seen& last) {
  if (!seen || seen == last) return;
  raise_clocks(clocks_, *seen);
  last = seen;
  copy_.reset();
}

void Knowledge::add(const Thread& thread) {
  if (!options().checked) return;
  const Block& block = *thread.block;
  const Team& team = *block.team;
  // No access comes before tick 1: that much says only that the block has started.
  raise(team.entry_for_all(block.rank), std::max(block.barrier_clock, 1U));
  const size_t first = thread.id - thread.lane();
  for (unsigned lane = 0; lane < 32 && first + lane < team.threads; ++lane) {
    raise(team.entry(block.rank, first + lane), thread.warp->last_sync(thread.lane(), lane));
  }
  raise(team.entry(block.rank, thread.id), ++block.grid->clock);
  absorb(thread.seen, last_of_a_thread_);
  absorb(block.seen, last_of_a_block_);
  merge(acquired_, thread.acquired);
  merge(acquired_, block.acquired);
}

void Knowledge::add(const Knowledge& other) {
  raise_clocks(clocks_, other.clocks_);
  copy_.reset();
  merge(acquired_, other.acquired_);
}

void Knowledge::add_end_of(uint32_t ticket, const Block& block) {
  Ticket& ended = block.team->tickets[ticket];
  ended.over_at = block.grid->clock;
  if (options().checked) raise(ended.channel, ++block.grid->clock);
}

void Knowledge::pass_to(Thread& thread) {
  if (clocks_.empty()) return;
  if (!copy_) copy_ = std::make_shared<Clocks>(clocks_);
  join(thread.seen, copy_);
  merge(thread.acquired, acquired_);
}

}  // namespace lab::emu
