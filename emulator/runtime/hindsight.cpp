#include "hindsight.hpp"

#include <algorithm>

namespace lab::emu {

Hindsight::Hindsight(const Thread& thread)
    : block_(thread.block->serial),
      sync_clock_(thread.block->grid->sync_clock),
      outlook_(outlook_of(thread)),
      acquired_(all_acquired(thread)),
      logs_(thread.block->grid->release_logs),
      threads_(thread.block->team ? thread.block->team->threads : 0) {
  if (!thread.block->team) return;
  for (const Block* block : thread.block->team->blocks) cluster_.push_back(block->serial);
}

bool Hindsight::operator()(const Stamp& earlier) const {
  if (earlier.clock < sync_clock_) return true;
  if (earlier.block == block_ && outlook_.has_seen(earlier.thread, earlier.clock)) return true;
  const size_t rank = std::find(cluster_.begin(), cluster_.end(), earlier.block) - cluster_.begin();
  if (rank < cluster_.size() && Team::includes(outlook_.seen, earlier, rank, threads_)) return true;
  return was_released_to(acquired_, earlier, earlier.block == block_);
}

}  // namespace lab::emu
