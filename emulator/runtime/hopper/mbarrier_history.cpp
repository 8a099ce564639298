#include "mbarrier_history.hpp"

#include "cluster.hpp"
#include "emulator/runtime/control.hpp"
#include "emulator/runtime/races.hpp"

namespace lab::emu::hopper {
namespace {

Witness witness_of(const Stamp& stamp, const char* action) {
  return {&site_by_id(stamp.site), describe(stamp), action};
}

void report_race(const Mbarrier& barrier, const Thread& thread, const char* action,
                 const std::string& trouble, const std::string& advice, const Witness& other) {
  report_at(thread,
            {"race",
             "race on " + barrier.name() + ", which " + trouble,
             advice,
             {other},
             barrier.spot.array->name},
            action);
}

void check_is_idle(const Mbarrier& barrier, const std::vector<Stamp>& uses, const Thread& thread,
                   const char* action, const std::string& change) {
  const auto report = [&](const Witness& user) {
    report_race(barrier, thread, action, "is " + change + " while it may be in use",
                "That wipes its phase and its arrivals. Leave it to one thread, which first meets "
                "all that have used the barrier, as at a __syncthreads() after their last wait.",
                user);
  };
  if (!barrier.deliveries.empty())
    return report({barrier.deliveries.front().site, "", "a copy that is under way starts at"});
  for (const Stamp& use : uses) {
    if (use.block == 0 || comes_before_in(*barrier.spot.owner, use, thread)) continue;
    if (!has_heard_of(thread, use, Layer::steps())) return report(witness_of(use, "uses it at"));
  }
}

}  // namespace

void note_set_up(Mbarrier& barrier, const Thread& thread, int count) {
  if (!options().checked) return;
  MbarrierHistory& history = barrier.history;
  if (!history.uses.empty()) history = {{}, {}, std::move(history.uses)};
  check_is_idle(barrier, history.uses_before, thread, "sets it up at", "set up again");
  for (const MbarrierHistory::SetUp& other : history.set_ups) {
    if (other.count == count || comes_before(other.stamp, thread)) continue;
    report_race(barrier, thread, "sets it up at",
                "is given a count of " + std::to_string(count) + " and one of " +
                    std::to_string(other.count),
                kSetUpOnce, witness_of(other.stamp, "sets it up at"));
    break;
  }
  history.set_ups.push_back({Accessor::of(thread).stamp, count});
}

void note_use(Mbarrier& barrier, const Thread& thread) {
  if (!options().checked) return;
  const Cluster& cluster = cluster_of(*thread.block);
  MbarrierHistory& history = barrier.history;
  if (history.uses.empty()) history.uses.resize(cluster.entry(cluster.blocks.size(), 0));
  Stamp& last = history.uses[cluster.entry(thread.block->rank, thread.id)];
  if (std::exchange(last, Accessor::of(thread).stamp).block != 0) return;
  for (const MbarrierHistory::SetUp& set_up : history.set_ups) {
    if (comes_before_in(*barrier.spot.owner, set_up.stamp, thread) ||
        has_heard_of(thread, set_up.stamp, Layer::set_ups())) {
      continue;
    }
    const char* const advice =
        has_heard_of(thread, set_up.stamp, Layer::steps())
            ? "Only a .relaxed arrival or wait lies between. Let the thread that calls "
              "mbarrier.init run fence.mbarrier_init.release.cluster before it arrives."
            : kSetUpOnce;
    return report_race(barrier, thread, "uses it at", "may not be set up yet", advice,
                       witness_of(set_up.stamp, "sets it up at"));
  }
}

void note_invalidation(const Mbarrier& barrier, const Thread& thread) {
  if (options().checked)
    check_is_idle(barrier, barrier.history.uses, thread, "invalidates it at", "invalidated");
}

}  // namespace lab::emu::hopper
