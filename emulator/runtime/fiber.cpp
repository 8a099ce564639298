#include "fiber.hpp"

// Boost's fiber class unwinds an abandoned stack with an exception; its primitives do not.
#include <boost/context/detail/fcontext.hpp>
#include <vector>

#include "system.hpp"

namespace lab::emu {
namespace {

namespace context = boost::context::detail;

constexpr size_t kGuardBytes = size_t{64} * 1024;
void (*starting)() = nullptr;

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

// Runs on the new stack, and notes where the fiber that was left will go on.
context::transfer_t park(context::transfer_t from) {
  *static_cast<void**>(from.data) = from.fctx;
  return from;
}

void enter(context::transfer_t from) {
  park(from);
  starting();
}

}  // namespace

// Equally aligned stacks would all compete for the same few lines of the CPU's cache.
uintptr_t Fiber::top() const { return stack_ + kStackBytes - stack_ / kGuardBytes % 251 * 192; }

void Fiber::start(Fiber& next, void (*body)()) {
  next.stack_ = take_stack();
  const size_t usable = next.top() - next.stack_;
  starting = body;
  context::jump_fcontext(
      context::make_fcontext(reinterpret_cast<void*>(next.stack_ + usable), usable, enter),
      &context_);
}

// Unlike a jump, this ends in park()'s return. Calls and returns then stay paired, and since lanes
// mostly stop at the same place, the CPU predicts every return that follows.
void Fiber::resume(Fiber& next) { context::ontop_fcontext(next.context_, &context_, park); }

void Fiber::discard() {
  if (stack_ != 0) spare_stacks().push_back(stack_);
  stack_ = 0;
}

}  // namespace lab::emu
