#include "cluster_barrier.hpp"

#include "cluster.hpp"
#include "emulator/runtime/places.hpp"

namespace lab::emu::hopper {
namespace {

bool is_live(const Thread& thread) { return (thread.warp->live & thread.bit()) != 0; }

class ClusterWait final : public Wait {
 public:
  ClusterWait(Cluster& cluster, uint32_t phase) : cluster_(cluster), phase_(phase) {}

  bool is_over() override {
    if (cluster_.phase == phase_ && cluster_.arrivals >= cluster_.live() && absentee() == nullptr)
      end_phase();
    return cluster_.phase > phase_;
  }

  [[nodiscard]] Hang explain() const override {
    Finding finding{"deadlock",
                    "the cluster's barrier waits for a thread that never arrives",
                    "Every thread of every block that is still running must arrive, once before "
                    "each wait. Move the barrier out of the branch.",
                    {}};
    if (const Thread* absent = absentee())
      finding.witnesses.push_back({absent->site, describe(*absent), "has got no further than"});
    return {Cause::NoArrival, finding};
  }

 private:
  [[nodiscard]] const Thread* absentee() const {
    for (const Block* block : cluster_.blocks) {
      for (const Thread& thread : block->threads) {
        if (is_live(thread) && state_of(thread).cluster_arrivals <= phase_) return &thread;
      }
    }
    return nullptr;
  }

  // To end is to arrive.
  void end_phase() const {
    for (const Block* block : cluster_.blocks) {
      for (const Thread& thread : block->threads) {
        if (!is_live(thread) && state_of(thread).cluster_arrivals <= phase_)
          cluster_.gathered.add(thread);
      }
    }
    cluster_.passed_on = cluster_.gathered;
    cluster_.arrivals = 0;
    ++cluster_.phase;
  }

  Cluster& cluster_;
  uint32_t phase_;
};

}  // namespace

void arrive_at_cluster_barrier(Thread& thread, uintptr_t pc, bool is_relaxed) {
  Cluster& cluster = cluster_of(*thread.block);
  ++state_of(thread).cluster_arrivals;
  ++cluster.arrivals;
  if (is_relaxed) {
    arrive_relaxed(cluster.gathered, thread, place_of(pc, thread.frame),
                   cluster.blocks.size() == 1);
  } else {
    cluster.gathered.add(thread);
  }
  cluster.note_progress();
}

void wait_at_cluster_barrier(Thread& thread, uintptr_t pc) {
  Cluster& cluster = cluster_of(*thread.block);
  pass_site(thread, pc, SiteKind::Barrier);
  ClusterWait wait(cluster, state_of(thread).cluster_waits++);
  sleep_until(thread, wait);
  cluster.passed_on.pass_to(thread);
}

}  // namespace lab::emu::hopper
