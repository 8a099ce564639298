#include "unset_members.hpp"

#include <cstring>

#include "findings.hpp"
#include "places.hpp"

namespace lab::emu {
namespace {

constexpr size_t kWidestScalar = 8;

bool is_unset_byte(const Thread& thread, uintptr_t address) {
  constexpr uint32_t kSign = 1U << 31;
  const uint32_t word = word_at(address);
  const PartialLoad& load = thread.partial_load;
  return (word & ~kSign) == kPoison ||
         (word == load.mixed_word && (load.unset_in_word >> address % 4 & 1) != 0);
}

// A small struct is copied by one access, which looks like a scalar's. But its padding is shorter
// than its widest member, so each half of it starts with a member. `unset` has a bit for each byte.
bool may_be_padding(unsigned unset, size_t size) { return (unset & (1U | 1U << size / 2)) == 0; }

struct Store {
  uintptr_t address = 0;
  size_t size = 0;
  bool is_result = false;  // the host may read it, and cannot tell
  bool is_temporary = false;

  [[nodiscard]] bool holds_unset(const Thread& thread) const {
    for (size_t i = 0; i < size && !is_result; ++i) {
      if (is_unset_byte(thread, address + i)) return true;
    }
    return false;
  }
};

// A read of unset bytes whose value has not been seen again. A hook comes before its store, so each
// store is looked at during a later hook.
struct Doubt {
  const Thread* thread = nullptr;
  uintptr_t pc = 0;
  const Frame* frame = nullptr;
  Store announced;  // a struct's copy tells of its store before its load
  Store next;
} doubt;

Store last_store;  // if that was the last access
PartialLoad last_load;

void report_doubt() {
  const Thread& thread = *std::exchange(doubt.thread, nullptr);
  const Site* site = place_of(doubt.pc, doubt.frame);
  if (repeat_finding("uninitialized-read", site)) return;
  const PartialLoad& load = thread.partial_load.site != nullptr ? thread.partial_load : last_load;
  add_finding(
      {"uninitialized-read",
       "part of a loaded value is used, though nothing has written that part",
       "Only some bytes of this number, struct or vector were set, and the rest are garbage. Set "
       "them all first (sizes are in bytes), or leave out the elements past the end.",
       {{site, describe(thread), "uses it"}, {load.site, "", "it is loaded at"}}});
}

void review_doubt(bool is_last_chance) {
  if (doubt.thread == nullptr) return;
  if (doubt.announced.holds_unset(*doubt.thread) || doubt.next.holds_unset(*doubt.thread)) {
    doubt.thread = nullptr;
  } else if (is_last_chance || (doubt.next.size != 0 && !doubt.next.is_temporary)) {
    report_doubt();
  }
}

void raise_doubt(const Thread& thread, const Access& access, const Store& before) {
  const bool is_one_copy = before.size == access.size && before.address != doubt.next.address;
  review_doubt(false);
  if (doubt.thread == nullptr)
    doubt = {&thread, access.pc, thread.frame, is_one_copy ? before : Store(), {}};
}

void follow_store(const Thread& thread, const Array* array, const Access& access) {
  if (access.form == Access::Form::Piece && access.may_hold_padding) {
    doubt.next.size += doubt.next.address + doubt.next.size == access.address ? access.size : 0;
    return;
  }
  review_doubt(false);
  const bool is_whole = access.size > kWidestScalar || access.form == Access::Form::Piece;
  last_store = doubt.next = {
      access.address, access.size,
      access.kind == SiteKind::Atomic || (array != nullptr && !array->is_shared && !is_whole),
      array == nullptr && thread.variables.around(access.address) == nullptr};
  if (doubt.thread == nullptr) doubt.next = {};
}

}  // namespace

bool has_partial_loads = false;

void note_partial_load(Thread& thread, const Array& array, const Shadow& shadow,
                       const Access& access) {
  if (doubt.thread != &thread) settle_unset();
  has_partial_loads = true;
  PartialLoad& load = thread.partial_load;
  load.site = thread.site;
  const size_t offset = access.address - array.base;
  unsigned unset = shadow.unset_bytes(offset, access.size);
  // A library that was not compiled with the hooks may have filled some of them.
  for (size_t i = 0; i < access.size; ++i) {
    const uintptr_t address = access.address + i;
    if (uint8_t((word_at(address) ^ kPoison) >> address % 4 * 8) != 0) unset &= ~(1U << i);
  }
  for (size_t at = 0; at + 4 <= access.size && access.address % 4 == 0; at += 4) {
    if (const unsigned in_word = unset >> at & 15; in_word != 0 && in_word != 15)
      load = {thread.site, word_at(access.address + at), in_word};
  }
  last_load = load;
  if (access.size <= kWidestScalar && access.form == Access::Form::Value &&
      !may_be_padding(unset, access.size)) {
    raise_doubt(thread, access, last_store);
  }
}

void follow_unset(Thread& thread, const Array* array, const Access& access) {
  if (doubt.thread != &thread) settle_unset();
  if (access.kind != SiteKind::Read && access.kind != SiteKind::VolatileRead)
    return follow_store(thread, array, access);
  const Store before = std::exchange(last_store, {});
  // A library moves structs word by word, padding and all, in its own variables.
  const bool is_declared = array != nullptr || thread.variables.around(access.address) != nullptr;
  if (thread.block->grid->launch->kernel->is_from_library || (!is_declared && access.size >= 4))
    return;
  unsigned unset = 0;
  for (size_t i = 0; i < access.size; ++i)
    unset |= unsigned(is_unset_byte(thread, access.address + i)) << std::min<size_t>(i, 31);
  if (unset == 0) return;
  if (access.size > kWidestScalar || access.form == Access::Form::Piece) {
    // The store of this copy is no sign of what became of an earlier read.
    if (doubt.next.address == before.address) doubt.next = {};
    review_doubt(true);
  } else if (!may_be_padding(unset, access.size)) {
    raise_doubt(thread, access, before);
  }
}

void follow_unset_into(const Thread& thread, uintptr_t start, size_t bytes) {
  if (doubt.thread == &thread && Store{start, bytes}.holds_unset(thread)) doubt.thread = nullptr;
}

void settle_unset() { review_doubt(true); }

}  // namespace lab::emu
