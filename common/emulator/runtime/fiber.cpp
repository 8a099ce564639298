#include "fiber.hpp"

// Boost's fiber class unwinds an abandoned stack with an exception; its two primitives do not.
#include <boost/context/detail/fcontext.hpp>
#include <vector>

#include "system.hpp"

namespace lab::emu {
namespace {

namespace context = boost::context::detail;

constexpr size_t kGuardBytes = size_t{64} * 1024;
context::fcontext_t scheduler = nullptr;

// Last in, first out: a kernel with no barrier runs all its threads on one warm stack.
std::vector<uintptr_t>& spare_stacks() {
  static auto* const stacks = new std::vector<uintptr_t>;
  return *stacks;
}

uintptr_t take_stack() {
  if (spare_stacks().empty()) {
    const uintptr_t stack = system::reserve(kGuardBytes + Fiber::kStackBytes) + kGuardBytes;
    if (!system::make_usable(stack, Fiber::kStackBytes)) system::fail("out of memory for threads");
    return stack;
  }
  const uintptr_t stack = spare_stacks().back();
  spare_stacks().pop_back();
  return stack;
}

void start(context::transfer_t from) {
  scheduler = from.fctx;
  reinterpret_cast<void (*)()>(from.data)();
}

}  // namespace

void Fiber::resume(void (*body)()) {
  if (stack_ == 0) {
    stack_ = take_stack();
    // Equally aligned stacks would all compete for the same few lines of the CPU's cache.
    const size_t usable = kStackBytes - stack_ / kGuardBytes % 251 * 192;
    context_ = context::make_fcontext(reinterpret_cast<void*>(stack_ + usable), usable, start);
  }
  context_ = context::jump_fcontext(context_, reinterpret_cast<void*>(body)).fctx;
}

void Fiber::suspend() { scheduler = context::jump_fcontext(scheduler, nullptr).fctx; }

void Fiber::discard() {
  if (stack_ != 0) spare_stacks().push_back(stack_);
  stack_ = 0;
}

}  // namespace lab::emu
