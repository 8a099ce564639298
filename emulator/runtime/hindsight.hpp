// Which accesses of its own grid came before one step of a thread, to ask once that grid is over.
#pragma once

#include "knowledge.hpp"

namespace lab::emu {

class Hindsight {
 public:
  explicit Hindsight(const Thread& thread);
  bool operator()(const Stamp& earlier) const;

 private:
  uint32_t block_, sync_clock_;
  Outlook outlook_;
  Acquired acquired_;
  std::shared_ptr<ReleaseLogs> logs_;  // which that points into
  std::vector<uint32_t> cluster_;      // its blocks' serials, by rank
  size_t threads_;
};

}  // namespace lab::emu
