// The registers of one thread while it runs an asm statement, as the current instruction names
// them.
#pragma once

#include <span>

#include "lab_emulator/ptx.hpp"
#include "ptx_parser.hpp"
#include "thread.hpp"

namespace lab::emu::ptx {

class Operands {
 public:
  Operands(Thread& thread, uintptr_t pc, std::span<const PtxOperand> given, uint64_t* slots)
      : thread_(thread), pc_(pc), given_(given), slots_(slots) {}

  [[nodiscard]] Thread& thread() const { return thread_; }
  [[nodiscard]] uintptr_t pc() const { return pc_; }
  [[nodiscard]] const Instruction& instruction() const { return *now_; }
  [[nodiscard]] bool has(std::string_view part) const { return now_->has(part); }
  [[nodiscard]] size_t count() const { return now_->arguments.size(); }
  [[noreturn]] void unknown() const;

  [[nodiscard]] const Argument& argument(size_t i) const;
  [[nodiscard]] const std::vector<Value>& list(size_t i) const { return argument(i).values; }
  [[nodiscard]] const Value& scalar(size_t i) const { return list(i).front(); }
  [[nodiscard]] uint64_t input(size_t i) const { return get(scalar(i)); }
  [[nodiscard]] uint64_t get(const Value& value) const;
  void set(const Value& value, uint64_t bits) const;

  // The [address] in argument `i`, in a state space such as "shared"; or in the first one that the
  // instruction names.
  [[nodiscard]] uintptr_t address(size_t i, std::string_view space) const;
  [[nodiscard]] uintptr_t address(size_t i) const;

  // Where a register is kept once the statement is over: the variable that it is an output to.
  [[nodiscard]] void* home_of(const Value& value) const;
  // In the thread's stack, below all of the kernel's own variables.
  [[nodiscard]] const void* end_of_slots() const { return slots_ + kMostSlots; }
  void read_outputs() const;
  void write_outputs() const;

 protected:
  Thread& thread_;
  uintptr_t pc_;
  std::span<const PtxOperand> given_;
  uint64_t* slots_;
  const Instruction* now_ = nullptr;

 private:
  [[nodiscard]] uint64_t special(const std::string& name) const;
};

}  // namespace lab::emu::ptx
