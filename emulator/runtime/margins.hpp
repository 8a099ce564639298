// Overruns of local variables through pointers. Each variable that a pointer can reach has unused
// room on both sides (see lab_emulator/locals.hpp), and no access may touch that room.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sites.hpp"

namespace lab::emu {

struct Variable {
  uintptr_t start;
  size_t bytes;
  uintptr_t low, high;  // with its margins
  const char* name;
  uintptr_t pc;
  const Frame* frame;

  [[nodiscard]] bool holds(uintptr_t address, size_t size) const {
    return address >= start && address + size <= start + bytes;
  }
};

// The variables of the functions that one thread is in. The compiler gives each a place of its own
// for the whole call, so leaving a scope changes nothing.
class Variables {
 public:
  // For a thread that starts, with all that is its own below `top`.
  void reset(uintptr_t top) {
    top_ = top;
    all_.clear();
    owners_.clear();
  }
  void add(const Variable& variable);
  void leave(const Frame* frame) {
    while (!all_.empty() && all_.back().frame == frame) drop_last();
  }

  [[nodiscard]] uintptr_t top() const { return top_; }
  // The one that `address` is in, or in a margin of.
  [[nodiscard]] const Variable* around(uintptr_t address) const {
    const size_t cell = cell_of(address);
    return cell < owners_.size() && owners_[cell] != 0 ? &all_[owners_[cell] - 1] : nullptr;
  }

 private:
  static constexpr size_t kCellBytes = 32;

  [[nodiscard]] size_t cell_of(uintptr_t address) const { return (top_ - address) / kCellBytes; }
  void set_owner(const Variable& variable, uint16_t owner);
  void drop_last();

  uintptr_t top_ = 0;
  std::vector<Variable> all_;
  std::vector<uint16_t> owners_;  // for each cell, from the top down: 1 + an index into all_, or 0
};

struct Access;
struct Thread;

// Ends the launch too, if this access or the next of its loop might spoil the stack.
void report_stray_local(Thread& thread, const Access& access);

}  // namespace lab::emu
