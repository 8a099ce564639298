#include "async_accesses.hpp"

#include <algorithm>

#include "cluster.hpp"
#include "emulator/runtime/bounds.hpp"
#include "emulator/runtime/control.hpp"
#include "emulator/runtime/races.hpp"
#include "emulator/runtime/registered_memory.hpp"
#include "emulator/runtime/scheduler.hpp"
#include "emulator/runtime/shared_layout.hpp"

namespace lab::emu::hopper {
namespace {

constexpr size_t kPieceBytes = 16;

// Whether a proxy fence comes after the write and before the thread's next step. The writer's own
// is the usual one, but any thread's will do that is ordered between the two.
bool is_fenced(const Stamp& write, const Thread& thread) {
  Cluster& cluster = cluster_of(*thread.block);
  const Block& block = *cluster.block_of(write);
  const std::vector<uint32_t>& own = state_of(block.threads[write.thread]).proxy_fences;
  const auto next = std::upper_bound(own.begin(), own.end(), write.clock);
  if (next != own.end() && comes_before({write.block, *next, 0, write.thread}, thread)) return true;
  for (auto fence = cluster.proxy_fences.rbegin();
       fence != cluster.proxy_fences.rend() && fence->stamp.clock > write.clock; ++fence) {
    const bool follows_write =
        (fence->stamp.block == write.block && fence->outlook.has_seen(write.thread, write.clock)) ||
        cluster.includes(fence->outlook.seen, write);
    if (follows_write && comes_before(fence->stamp, thread)) return true;
  }
  return false;
}

void report_missing_fence(const Thread& thread, const Stamp& write, const Spot& spot,
                          const std::string& reader) {
  report_at(thread,
            {"race",
             "race on " + spot.describe() + ": " + reader +
                 " reads it with no proxy fence after the write",
             "The copy engine and the tensor cores reach shared memory by a path of their own, "
             "which a barrier alone does not order, so they may get the old bytes. Let each writer "
             "run fence.proxy.async after its stores and before the barrier.",
             {{&site_by_id(write.site), describe(write), "writes"}},
             spot.array->name},
            "starts " + reader + " at");
}

void report_unset_source(const Thread& thread, const Array& array, uintptr_t address,
                         const std::string& reader, const char* advice) {
  report_at(
      thread,
      {"uninitialized-read",
       array.describe(address) + " is read by " + reader + " before anything is written there",
       advice,
       {},
       array.name},
      "starts it at");
}

}  // namespace

uint32_t take_ticket(Block& block, size_t channel, const Work& work) {
  Cluster& cluster = cluster_of(block);
  cluster.tickets.push_back({channel});
  cluster.works.push_back(work);
  return uint32_t(cluster.tickets.size() - 1);
}

void begin_access(Thread& thread, uint32_t ticket, const Spot& spot, size_t size, SiteKind kind) {
  const SharedArray& view = spot.view();
  const uintptr_t address = view.base + spot.offset;
  if (!view.holds(address, size)) {
    const uintptr_t outside = view.holds(address, 1) ? view.base + view.size : address;
    Finding finding = out_of_bounds(view, outside, {}, nullptr);
    finding.witnesses.clear();
    finding.advice +=
        " A box has the size that its tensor map gives, and an operand of wgmma the "
        "one that its shape and descriptor give.";
    stop_at(thread, finding, kind == SiteKind::Read ? "reads" : "writes", cudaErrorIllegalAddress);
  }
  if (!options().checked) return;
  note_shared_use(thread, *spot.array, spot.offset + size, 1);
  Accessor who = Accessor::of(thread);
  who.stamp.clock = Ticket::kMark | ticket;
  if (spot.owner != thread.block) note_visit(thread, *spot.owner, who.stamp);
  Shadow& shadow = shadow_of(view, *spot.owner);
  check_for_races(who, kind, view, shadow, address, size);
  if (kind != SiteKind::Read) shadow.mark(spot.offset, size, true);
}

void check_source(Thread& thread, const Spot& spot, size_t size, const char* reader) {
  if (!options().checked) return;
  const SharedArray& view = spot.view();
  Shadow& shadow = shadow_of(view, *spot.owner);
  if (shadow.count_set(spot.offset, size) == 0) {
    return report_unset_source(
        thread, view, spot.address(), reader,
        "Shared memory starts as garbage. Fill the whole tile and wait for it first; and check "
        "that both sides agree on its layout.");
  }
  Stamp checked{};
  for (size_t at = spot.offset; at < spot.offset + size;) {
    const ShadowPage& page = shadow.page(at);
    const Stamp* const writers = page.stamps(kWriter);
    const Stamp write =
        writers != nullptr ? writers[at % ShadowPage::kBytes >> page.shift()] : Stamp{};
    // One that is not ordered at all has been reported as that.
    if (write.block != 0 && !is_async(write) && std::memcmp(&write, &checked, sizeof write) != 0 &&
        comes_before(write, thread) && !is_fenced(write, thread)) {
      return report_missing_fence(thread, write, spot + (at - spot.offset), reader);
    }
    checked = write;
    at += size_t{1} << page.shift();
  }
}

Allocation* check_global_range(Thread& thread, const Site* site, uintptr_t address, size_t size,
                               SiteKind kind) {
  Allocation* allocation = allocation_near(address);
  if (allocation == nullptr) allocation = registered_range(address);
  if (allocation == nullptr || allocation->freed_at != nullptr ||
      !allocation->holds(address, size)) {
    const bool starts_inside = allocation != nullptr && allocation->holds(address, 1);
    // The usual check has the words for each way of missing.
    check_device_access(thread, {starts_inside ? address + size - 1 : address, 1, kind, site->pc});
    abort_grid(thread, cudaErrorIllegalAddress);
  }
  if (!options().checked) return allocation;
  Accessor who = Accessor::of(thread);
  who.stamp.site = site->id;
  Shadow& shadow = stamped_shadow(*allocation);
  check_for_races(who, kind, *allocation, shadow, address, size);
  for (size_t at = 0; kind != SiteKind::Write && at < size; at += kPieceBytes) {
    // A library that has no hooks may have filled memory that the host can touch.
    const bool is_unset =
        shadow.count_set(address + at - allocation->base, std::min(kPieceBytes, size - at)) == 0 &&
        (!allocation->host_can_touch() ||
         *reinterpret_cast<const uint32_t*>(address + at) == kPoison);
    if (!is_unset) continue;
    report_unset_source(thread, *allocation, address + at, "a bulk copy",
                        "New memory and outputs hold garbage, not zeros. Set it first; and if a "
                        "bulk store is to, wait for that with cp.async.bulk.wait_group.");
    break;
  }
  return allocation;
}

void note_swizzle(const Thread& thread, const Spot& tile, size_t width) {
  constexpr size_t kNone = 16, kLines = 8;
  if (width != kNone) note_shared_use(thread, *tile.array, tile.offset, kLines * width);
}

void run_proxy_fence(const ptx::Operands& operands) {
  if (!options().checked || !operands.has("async") || operands.has("global")) return;
  Thread& thread = operands.thread();
  Cluster& cluster = cluster_of(*thread.block);
  const Outlook outlook = outlook_of(thread);
  state_of(thread).proxy_fences.push_back(outlook.clock);
  cluster.proxy_fences.push_back({Accessor::of(thread).stamp, outlook});
}

}  // namespace lab::emu::hopper
