// Which accesses of its own grid came before one step of a thread. It can be asked once that grid
// is over, as long as the grid's release logs are kept.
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
  std::vector<uint32_t> cluster_;  // its blocks' serials, by rank
  size_t threads_;
};

}  // namespace lab::emu
