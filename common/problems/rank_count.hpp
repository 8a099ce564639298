// The limit on problems that run several ranks in one process.
#pragma once

#include <cstdint>

#include "platform/errors.hpp"
#include "ranks/piece.hpp"

namespace lab {

inline int checked_rank_count(int64_t ranks) {
  if (ranks >= 1 && ranks <= kMostRanks) return int(ranks);
  throw UsageError("one process holds 1 to 8 ranks, not " + std::to_string(ranks) +
                   "; the first number of a size is the ranks");
}

}  // namespace lab
