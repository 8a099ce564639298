#include "proxy_fences.hpp"

#include <algorithm>

#include "cluster.hpp"
#include "emulator/runtime/control.hpp"
#include "emulator/runtime/hindsight.hpp"
#include "emulator/runtime/races.hpp"

namespace lab::emu::hopper {
namespace {

// These outlive their block, since another may be handed what it wrote.
struct GlobalFence {
  Stamp stamp;
  Hindsight follows;
};
using GlobalFences = std::map<uint32_t, std::vector<GlobalFence>>;  // by the block's serial

GlobalFences& global_fences() {
  static auto* const all = new GlobalFences;
  return *all;
}

// The first write that `is_at_fault`, among the last to each byte; and its offset.
template <class Test>
std::pair<const Stamp*, size_t> find_write(Shadow& shadow, size_t offset, size_t size,
                                           Test is_at_fault) {
  Stamp passed{};
  for (size_t at = offset, end = offset + size; at < end;) {
    const ShadowPage& page = shadow.page(at);
    const size_t stop = std::min(end, (at / ShadowPage::kBytes + 1) * ShadowPage::kBytes);
    const unsigned shift = page.shift();
    for (const Role role : {kWriter, kAtomic, kOtherAtomic}) {
      const Stamp* const stamps = page.stamps(role);
      for (size_t byte = at; stamps != nullptr && byte < stop; byte += size_t{1} << shift) {
        const Stamp& write = stamps[byte % ShadowPage::kBytes >> shift];
        if (write.block == 0 || std::memcmp(&write, &passed, sizeof write) == 0) continue;
        if (is_at_fault(write)) return {&write, byte};
        passed = write;
      }
    }
    at = stop;
  }
  return {};
}

bool is_fenced_in_global(const Stamp& write, const Thread& thread) {
  const auto lies_between = [&](const GlobalFence& fence) {
    return fence.follows(write) && comes_before(fence.stamp, thread);
  };
  const auto has_one = [&](const GlobalFences::value_type& block) {
    return std::any_of(block.second.rbegin(), block.second.rend(), lies_between);
  };
  const GlobalFences& all = global_fences();
  for (const uint32_t likely : {thread.block->serial, write.block}) {
    if (const auto found = all.find(likely); found != all.end() && has_one(*found)) return true;
  }
  const Operation& own = *thread.block->grid->operation;
  return std::any_of(all.lower_bound(own.first_serial),
                     all.lower_bound(own.first_serial + own.serials), has_one);
}

void report_missing_fence(const Thread& thread, const Stamp& write, const Array& array,
                          size_t offset, SiteKind kind, const std::string& user) {
  const bool reads = kind == SiteKind::Read;
  const std::string harm =
      reads ? "they may get the old bytes" : "that store may land after theirs";
  const std::string advice =
      array.is_shared
          ? "The copy engine and the tensor cores reach shared memory by a path of their own, "
            "which a barrier alone does not order, so " +
                harm +
                ". Let each writer run fence.proxy.async after its stores and before the barrier."
          : "Bulk copies reach global memory by a path of their own, which neither a barrier nor "
            "__threadfence() orders, so " +
                harm +
                ". Let each writer run fence.proxy.async.global after its stores, and before the "
                "barrier or the flag. The .shared::cta form does not cover global memory.";
  report_at(thread,
            {"race",
             "race on " + array.describe(array.base + offset) + ": " + user +
                 (reads ? " reads" : " overwrites") + " it with no proxy fence after the write",
             advice,
             {{&site_by_id(write.site), describe(write), "writes"}},
             array.name},
            "starts " + user + " at");
}

// Right after a __threadfence() it does as much as right before, where a hand-off covers it.
void note_global_fence(const Thread& thread) {
  const Block& block = *thread.block;
  const bool follows_fence = block.fences && block.fences->back().outlook.thread == thread.id &&
                             block.fences->back().outlook.clock == block.grid->clock;
  Stamp stamp = Accessor::of(thread).stamp;
  follows_fence ? --stamp.clock : ++stamp.clock;
  global_fences()[block.serial].push_back({stamp, Hindsight(thread)});
}

void note_shared_fence(const Thread& thread) {
  const Outlook outlook = outlook_of(thread);
  state_of(thread).proxy_fences.push_back(outlook.clock);
  cluster_of(*thread.block).proxy_fences.push_back({Accessor::of(thread).stamp, outlook});
}

}  // namespace

// The writer's own fence is the usual one, but any thread's will do that is ordered between the
// two.
bool is_fenced_in_shared(const Block& owner, const Stamp& write, const Thread& thread) {
  Cluster& cluster = cluster_of(*thread.block);
  const Block& block = *cluster.block_of(write);
  const std::vector<uint32_t>& own = state_of(block.threads[write.thread]).proxy_fences;
  const auto next = std::upper_bound(own.begin(), own.end(), write.clock);
  if (next != own.end() && comes_before_in(owner, {write.block, *next, 0, write.thread}, thread))
    return true;
  const uint32_t written =
      is_async(write) ? cluster.tickets[ticket_of(write)].over_at : write.clock;
  for (auto fence = cluster.proxy_fences.rbegin();
       fence != cluster.proxy_fences.rend() && fence->stamp.clock > written; ++fence) {
    const bool follows_write =
        (fence->stamp.block == write.block && fence->outlook.has_seen(write.thread, write.clock)) ||
        cluster.includes(fence->outlook.seen, write) ||
        cluster.includes(fence->outlook.seen, write, Layer::any_shared()) ||
        cluster.includes(fence->outlook.seen, write, Layer::shared_of(owner.rank));
    if (follows_write && comes_before_in(owner, fence->stamp, thread)) return true;
  }
  return false;
}

void run_proxy_fence(const ptx::Operands& operands) {
  if (!options().checked) return;
  Thread& thread = operands.thread();
  if (operands.has("async::generic")) {
    if (operands.has("release")) note_shared_fence(thread);
    fence_shared_memory(operands);
  } else if (operands.has("async")) {
    const bool is_global = operands.has("global");
    if (is_global || operands.instruction().parts.back() == "async") note_global_fence(thread);
    if (!is_global) note_shared_fence(thread);
  }
}

// In both of these, a write that is not ordered at all is reported as that.
void check_proxy_fence(Thread& thread, const Spot& spot, size_t size, SiteKind kind,
                       const char* user) {
  const auto [write, offset] =
      find_write(shadow_of(spot.view(), *spot.owner), spot.offset, size, [&](const Stamp& stamp) {
        return !site_by_id(stamp.site).is_bulk_copy &&
               comes_before_in(*spot.owner, stamp, thread) &&
               !is_fenced_in_shared(*spot.owner, stamp, thread);
      });
  if (write != nullptr) report_missing_fence(thread, *write, *spot.array, offset, kind, user);
}

void check_proxy_fence(Thread& thread, Allocation& allocation, uintptr_t address, size_t size,
                       SiteKind kind) {
  const Operation& own = *thread.block->grid->operation;
  const auto [write, offset] =
      find_write(allocation.shadow, address - allocation.base, size, [&](const Stamp& stamp) {
        // The end of a kernel is as good as a fence.
        if (!own.owns(stamp.block) && own.follows(operation_of(stamp.block))) return false;
        return !site_by_id(stamp.site).is_bulk_copy && comes_before(stamp, thread) &&
               !is_fenced_in_global(stamp, thread);
      });
  if (write != nullptr)
    report_missing_fence(thread, *write, allocation, offset, kind, "a bulk copy");
}

void forget_proxy_fences(const Serials& kept) {
  std::erase_if(global_fences(), [&](const auto& block) { return !kept.contains(block.first); });
}

}  // namespace lab::emu::hopper
