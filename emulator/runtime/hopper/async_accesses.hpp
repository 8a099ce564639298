// Checks what the copy engine and the tensor cores do to memory on a thread's behalf.
#pragma once

#include "shared_window.hpp"

namespace lab::emu::hopper {

struct Mbarrier;

// What a ticket was taken for.
struct Work {
  enum class Kind { Delivery, Store, Product } kind;  // the first writes shared memory; others read
  const Mbarrier* barrier = nullptr;                  // that announces its end, if one does
  uint32_t phase = 0;                                 // of that, when it began
  bool is_early = false;  // it has been found to overwrite a copy that nobody had waited for
};
uint32_t take_ticket(Block& block, size_t channel, const Work& work);

// An access that lasts from the thread's last step until its ticket is over. The launch ends if it
// is out of bounds.
void begin_access(Thread& thread, uint32_t ticket, const Spot& spot, size_t size, SiteKind kind);
// For the bytes of such a read that matter: something wrote them, and a proxy fence if it was a
// thread.
void check_source(Thread& thread, const Spot& spot, size_t size, const char* reader);

// An access to global memory, as if the thread made it at `site`. The launch ends if it is out of
// bounds.
Allocation* check_global_range(Thread& thread, const Site* site, uintptr_t address, size_t size,
                               SiteKind kind);

// A swizzle goes by the address, so the array must start on a multiple of its pattern.
void note_swizzle(const Thread& thread, const Spot& tile, size_t width);

}  // namespace lab::emu::hopper
