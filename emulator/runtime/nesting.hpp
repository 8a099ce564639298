// Order within one operation that starts others: a kernel and its children, or a graph's node and
// its body. Their streams are too many for a vector clock, so they form a tree instead.
#pragma once

#include <functional>
#include <memory>

#include "shadow.hpp"

namespace lab::emu {

struct Part;

// A part runs in rounds, such as the turns of a loop, or a grid and then each of its tail launches.
// A round follows the earlier ones of its part, and all that they started.
struct Nesting {
  std::shared_ptr<const Part> part;  // null for the whole operation
  uint64_t round = 0;

  [[nodiscard]] Nesting next_round() const;
  [[nodiscard]] Nesting start(Part inner) const;
};

// What a round starts, and may run beside whatever else it starts.
struct Part {
  size_t lane = 0;
  uint64_t position = 0;                     // in its lane, from 1
  std::function<bool(const Part&)> follows;  // another part of the same round

  // Only of a kernel's child: whether an access of its parent's came before the launch.
  std::function<bool(const Stamp&)> knows = {};

  Nesting outer = {};
  size_t depth = 0;
};

// The parts of one round by which the ways to two places divide. `earlier` is null if that place is
// the round's own grid; and `later` is null if the places are in order anyway.
struct Fork {
  const Part *earlier = nullptr, *later = nullptr;

  [[nodiscard]] bool puts_first(const Stamp& access) const;
};
Fork fork_between(const Nesting& earlier, const Nesting& later);

}  // namespace lab::emu
