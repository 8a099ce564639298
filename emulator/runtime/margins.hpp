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
    top_ = top | (kCellBytes - 1);
    all_.clear();
    cells_.clear();
  }
  void add(const Variable& variable);
  void leave(const Frame* frame) {
    while (!all_.empty() && all_.back().frame == frame) drop_last();
  }

  [[nodiscard]] uintptr_t top() const { return top_; }
  // The one that `address` is in, or in a margin of.
  [[nodiscard]] const Variable* around(uintptr_t address) const {
    const size_t cell = cell_of(address);
    return cell < cells_.size() && cells_[cell].owner != 0 ? &all_[cells_[cell].owner - 1]
                                                           : nullptr;
  }
  // The bytes of a variable that surely lie from `address` on.
  [[nodiscard]] size_t room_at(uintptr_t address) const {
    const size_t cell = cell_of(address), offset = address % kCellBytes;
    if (cell >= cells_.size() || offset < cells_[cell].from || offset >= cells_[cell].to) return 0;
    return cells_[cell].to - offset;
  }

 private:
  static constexpr size_t kCellBytes = 32;
  struct Cell {
    uint16_t owner = 0;        // 1 + an index into all_
    uint8_t from = 0, to = 0;  // the bytes that are the variable's own
  };

  [[nodiscard]] size_t cell_of(uintptr_t address) const { return (top_ - address) / kCellBytes; }
  void set_owner(const Variable& variable, uint16_t owner);
  void drop_last();

  uintptr_t top_ = 0;
  std::vector<Variable> all_;
  std::vector<Cell> cells_;  // from the top down
};

struct Access;
struct Thread;

// Ends the launch too, if this access or the next of its loop might spoil the stack.
void report_stray_local(Thread& thread, const Access& access);

}  // namespace lab::emu
