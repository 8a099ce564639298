#include "held_loads.hpp"

#include "cluster.hpp"
#include "emulator/runtime/places.hpp"
#include "emulator/runtime/races.hpp"
#include "proxy_fences.hpp"

namespace lab::emu::hopper {
namespace {

void report_overtaken(const HeldLoad& held, const Stamp& refill) {
  const Site* load = &site_by_id(held.load.site);
  if (repeat_finding("race", load, held.used_at)) return;
  const SharedArray& array = *shared_array_near(held.address);
  add_finding({"race",
               "race on " + array.describe(held.address) +
                   ": a bulk copy may overtake a load whose value is not used yet",
               "No barrier waits for a load, and the copy engine does not queue behind it. Use the "
               "values before handing the tile back, or run fence.proxy.async between the loads "
               "and the copy.",
               {{load, describe(held.load), "loads"},
                {&site_by_id(refill.site), describe(refill), "starts the copy at"},
                {held.used_at, "", "the value is still needed at"}},
               array.name});
}

}  // namespace

void hold_loaded(Thread& thread, uintptr_t address, uint32_t word) {
  constexpr uint32_t kSmall = 1 << 16;  // such integers are too like counters to be recognised
  const bool is_telling = word + kSmall >= 2 * kSmall && word != 1U << 31;
  thread.held_word = is_telling ? word : Thread::kNothingHeld;
  state_of(thread).held = {address, Accessor::of(thread).stamp};
}

void note_held_use(Thread& thread, uintptr_t pc) {
  if (thread.held_word == Thread::kNothingHeld) return;
  HeldLoad& held = state_of(thread).held;
  const uint32_t now = thread.block->grid->clock;
  if (now == held.load.clock || now == held.use.clock) return;
  held.use = Accessor::of(thread).stamp;
  held.used_at = place_of(pc, thread.frame);
  if (held.refill.block != 0) return report_overtaken(held, held.refill);
  member_of(*thread.block).late_uses[held.address] = held;
}

void check_held_loads(const Thread& thread, const Spot& to, size_t size) {
  const uintptr_t start = to.array->base + to.offset;
  // A load that is not ordered at all is reported as that.
  const auto is_exposed = [&](const HeldLoad& held) {
    return comes_before(held.load, thread) && !is_fenced_in_shared(*to.owner, held.load, thread);
  };
  const Stamp refill = Accessor::of(thread).stamp;
  LateUses& late = member_of(*to.owner).late_uses;
  const auto first = late.lower_bound(start), last = late.lower_bound(start + size);
  for (auto use = first; use != last; ++use) {
    if (!comes_before(use->second.use, thread) && is_exposed(use->second))
      report_overtaken(use->second, refill);
  }
  late.erase(first, last);
  for (ThreadState& state : member_of(*to.owner).threads) {
    HeldLoad& held = state.held;
    if (held.address - start < size && held.refill.block == 0 && is_exposed(held))
      held.refill = refill;
  }
}

}  // namespace lab::emu::hopper
