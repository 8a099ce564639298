// A stack of its own for each CUDA thread, so that it can stop at a barrier and go on later.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace lab::emu {

class Fiber {
 public:
  // A card allows a thread 512 KiB of local memory, and the rest is for the margins of variables.
  // Untouched pages cost nothing, while a stack is too small to be given a huge page.
  static constexpr size_t kStackBytes = size_t{1920} * 1024;

  // The two ways to leave this fiber, which is running. A Fiber with no stack stands for the host
  // thread. `body` must never return.
  void start(Fiber& next, void (*body)());
  void resume(Fiber& next);

  // Ends this fiber without unwinding its stack, as a card would. It may run on until it resumes
  // another.
  void discard();
  // Ends this fiber, and goes on as `next`, which has not started.
  void become(Fiber& next) { std::swap(stack_, next.stack_); }

  [[nodiscard]] bool has_started() const { return stack_ != 0; }
  [[nodiscard]] bool owns(uintptr_t address) const { return address - stack_ < kStackBytes; }
  [[nodiscard]] uintptr_t top() const;  // of its stack

 private:
  uintptr_t stack_ = 0;
  void* context_ = nullptr;
};

}  // namespace lab::emu
