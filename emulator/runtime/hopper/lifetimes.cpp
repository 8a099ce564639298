// A block's shared memory is there for its neighbours only from its start to its end.
#include "cluster.hpp"
#include "emulator/runtime/control.hpp"

namespace lab::emu::hopper {
namespace {

void report_early_exit(const Stamp& visit, const Block& owner) {
  const Site* site = &site_by_id(visit.site);
  if (repeat_finding("race", site)) return;
  Finding finding{
      "race",
      "race with the end of a block, whose shared memory is still in use",
      "A block's shared memory goes when the block exits, and nothing makes it wait for "
      "this access. Put cluster.sync() before the end of the kernel, or let the block "
      "wait on an mbarrier for all that is sent to it.",
      {}};
  if (state_of(owner.team->block_of(visit)->threads[visit.thread]).relaxed.arrival != nullptr)
    finding.advice += " A .relaxed arrival does not wait for the loads and stores before it.";
  finding.witnesses.push_back({site, describe(visit), "reaches across the cluster at"});
  const Thread& leaver = owner.threads.front();
  if (leaver.site->kind != SiteKind::Entry)
    finding.witnesses.push_back({leaver.site, describe(leaver), "may have exited, after"});
  add_finding(finding);
}

void check_visits_are_over(Block& owner) {
  const Member& member = member_of(owner);
  if (member.visits.empty() && member.barrier_visits.empty()) return;
  Seen seen = owner.seen;
  for (const Thread& thread : owner.threads) join(seen, thread.seen);
  const auto is_over = [&](const Stamp& stamp) {
    return owner.team->includes(seen, stamp) || stamp.clock < owner.grid->sync_clock ||
           owner.team->includes(seen, stamp, Layer::any_shared());
  };
  for (const auto& [visitor, stamp] : member.visits) {
    if (!is_over(stamp)) report_early_exit(stamp, owner);
  }
  for (const auto& [visitor, stamp] : member.barrier_visits) {
    if (!is_over(stamp) && !owner.team->includes(seen, stamp, Layer::steps()))
      report_early_exit(stamp, owner);
  }
}

}  // namespace

void note_visit(const Thread& thread, Block& owner, const Stamp& stamp) {
  if (&owner == thread.block || !options().checked) return;
  if (owner.live == 0) return report_early_exit(stamp, owner);
  const bool is_to_a_barrier = site_by_id(stamp.site).kind == SiteKind::WarpOperation;
  (is_to_a_barrier ? member_of(owner).barrier_visits : member_of(owner).visits)[&thread] = stamp;
  const Stamp start{owner.serial, 0, 0, 0};
  if (owner.grid->sync_clock != 0 || has_heard_of(thread, start) ||
      has_heard_of(thread, start, Layer::steps())) {
    return;
  }
  report_at(thread,
            {"race",
             "race with the start of a block, whose shared memory may not exist yet",
             "The blocks of a cluster start in any order. Put cluster.sync() before the first "
             "access to another's shared memory.",
             {}},
            "reaches across the cluster at");
}

void end_block_turn(Block& block) {
  if (block.grid->error != cudaSuccess) return;
  if (block.polled) wake_for_a_poller(cluster_of(block));
  if (block.live != 0) return;
  check_visits_are_over(block);
  finish_bulk_copies(block);
}

}  // namespace lab::emu::hopper
