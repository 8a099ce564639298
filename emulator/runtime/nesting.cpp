#include "nesting.hpp"

namespace lab::emu {
namespace {

size_t depth_of(const Nesting& nesting) { return nesting.part ? nesting.part->depth : 0; }

}  // namespace

Nesting Nesting::next_round() const {
  static uint64_t rounds = 0;
  return {part, ++rounds};
}

Nesting Nesting::start(Part inner) const {
  inner.outer = *this;
  inner.depth = depth_of(*this) + 1;
  return {std::make_shared<const Part>(std::move(inner))};
}

bool Fork::puts_first(const Stamp& access) const {
  if (later == nullptr) return true;
  return earlier == nullptr ? later->knows(access) : later->follows(*earlier);
}

Fork fork_between(const Nesting& earlier, const Nesting& later) {
  Fork fork;
  const Nesting *a = &earlier, *b = &later;
  while (a->part != b->part) {
    if (depth_of(*a) > depth_of(*b)) {
      fork.earlier = a->part.get();
      a = &fork.earlier->outer;
    } else {
      fork.later = b->part.get();
      b = &fork.later->outer;
    }
  }
  return a->round == b->round ? fork : Fork{};
}

}  // namespace lab::emu
