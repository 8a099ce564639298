#include "margins.hpp"

#include <algorithm>

#include "accesses.hpp"
#include "findings.hpp"
#include "lab_emulator/locals.hpp"
#include "places.hpp"
#include "scheduler.hpp"
#include "unset_members.hpp"

namespace lab::emu {
namespace {

// g++ puts a temporary that a variable keeps alive, such as the elements of a
// std::initializer_list, beside it and within its margins.
bool keeps_a_temporary(const Variable& variable) {
  const uintptr_t gap = variable.low + kMarginBytes;
  if (gap == variable.start || variable.start % sizeof(uintptr_t) != 0) return false;
  const auto* words = reinterpret_cast<const uintptr_t*>(variable.start);
  return std::any_of(words, words + variable.bytes / sizeof *words,
                     [&](uintptr_t word) { return word - gap < variable.start - gap; });
}

Finding overrun(const Variable& variable, const Access& access, const Witness& witness) {
  const std::string name = variable.name;
  return {"out-of-bounds",
          "an access of " + std::to_string(access.size) + " bytes at byte " +
              std::to_string(intptr_t(access.address - variable.start)) + " of local `" + name +
              "` is out of bounds",
          "`" + name + "` has " + std::to_string(variable.bytes) +
              " bytes. A pointer does not know that: check its index against the size, counted in "
              "the elements of the pointer's own type.",
          {witness, {place_of(variable.pc, variable.frame), "", "is declared at"}},
          name};
}

}  // namespace

// Only the cells that lie wholly within the margins: a neighbour may share the other two.
void Variables::set_owner(const Variable& variable, uint16_t owner) {
  const size_t first = cell_of(variable.high) + 1, end = cell_of(variable.low);
  if (cells_.size() < end) cells_.resize(end);
  std::fill_n(cells_.data() + first, end - first, Cell{owner});
}

void Variables::add(const Variable& variable) {
  all_.push_back(variable);
  set_owner(variable, uint16_t(all_.size()));
  const uintptr_t end = variable.start + variable.bytes;
  for (uintptr_t at = variable.start; at < end; at = (at | (kCellBytes - 1)) + 1) {
    Cell& cell = cells_[cell_of(at)];
    cell.from = uint8_t(at % kCellBytes);
    cell.to = uint8_t(std::min(cell.from + end - at, kCellBytes));
  }
}

void Variables::drop_last() {
  set_owner(all_.back(), 0);
  all_.pop_back();
}

void watch_margins(const Spacer& one, const volatile void* variable, size_t bytes,
                   const Spacer& other, const char* name) {
  Thread* thread = current;
  if (thread == nullptr) return;
  const auto start = reinterpret_cast<uintptr_t>(variable);
  if (has_partial_loads) follow_unset_into(*thread, start, bytes);
  const auto [low, high] =
      std::minmax({reinterpret_cast<uintptr_t>(&one), reinterpret_cast<uintptr_t>(&other)});
  if (start < low || start > high) return;  // the compiler has put it elsewhere
  const Variable added{start, bytes, low, high + kMarginBytes, name, LAB_CALLER, thread->frame};
  // A loop may come round to a declaration again.
  if (thread->variables.around(start) == nullptr && !keeps_a_temporary(added))
    thread->variables.add(added);
}

void report_stray_local(Thread& thread, const Access& access) {
  const Site* site = place_of(access.pc, thread.frame);
  const Variable* variable = thread.variables.around(access.address);
  if (!repeat_finding("out-of-bounds", site)) {
    const Witness witness{site, describe(thread), "accesses"};
    add_finding(variable != nullptr
                    ? overrun(*variable, access, witness)
                    : Finding{"out-of-bounds",
                              "a pointer is used far outside its local variable, or after that "
                              "variable's function has returned",
                              "Check the index against the variable's size. Return values, and not "
                              "pointers to them.",
                              {witness}});
  }
  constexpr size_t kHarmless = kMarginBytes / 2;
  if (variable == nullptr || access.address < variable->start - kHarmless ||
      access.address + access.size > variable->start + variable->bytes + kHarmless) {
    abort_grid(thread, cudaErrorIllegalAddress);
  }
}

}  // namespace lab::emu
