// A stack of its own for each CUDA thread, so that it can stop at a barrier and go on later.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lab::emu {

class Fiber {
 public:
  // A card allows a thread 512 KiB of local memory. Untouched pages cost nothing.
  static constexpr size_t kStackBytes = size_t{640} * 1024;

  // Runs `body` until it calls suspend(), starting it first if need be. It must never return.
  void resume(void (*body)());
  void suspend();
  // Drops the stack without unwinding it, as a card would.
  void discard();

  [[nodiscard]] bool owns(uintptr_t address) const { return address - stack_ < kStackBytes; }

 private:
  uintptr_t stack_ = 0;
  void* context_ = nullptr;
};

}  // namespace lab::emu
