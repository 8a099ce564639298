#include "relaxed.hpp"

#include "cluster.hpp"
#include "emulator/runtime/control.hpp"
#include "emulator/runtime/races.hpp"

namespace lab::emu::hopper {
namespace {

const Fence* last_fence(const Thread& thread, bool is_local) {
  if (!thread.has_fenced) return nullptr;
  const std::vector<Fence>& fences = *thread.block->fences;
  const auto found = std::find_if(fences.rbegin(), fences.rend(), [&](const Fence& fence) {
    return fence.outlook.thread == thread.id && fence.covers_global &&
           (is_local || fence.reaches_other_blocks);
  });
  return found != fences.rend() ? &*found : nullptr;
}

bool is_published_in(const Block& owner, const Stamp& earlier, const Thread& thread) {
  return has_heard_of(thread, earlier, Layer::any_shared()) ||
         has_heard_of(thread, earlier, Layer::shared_of(owner.rank));
}

}  // namespace

void arrive_relaxed(Knowledge& gathered, Thread& thread, const Site* site, bool is_local) {
  if (!options().checked) return;
  Block& block = *thread.block;
  RelaxedState& state = state_of(thread).relaxed;
  state.arrival = site;
  gathered.add(block, outlook_of(thread), Layer::steps());
  if (state.set_up_fence != 0) gathered.add_set_ups(thread, state.set_up_fence);
  if (state.shared_fence) gathered.add(block, *state.shared_fence, Layer::shared_of(block.rank));
  const Fence* fence = last_fence(thread, is_local);
  if (fence == nullptr) return;
  gathered.add(block, fence->outlook, Layer::all());
  Acquired logs = all_acquired(thread);
  for (LogPrefix& log : logs)
    log.length = fence->reaches_other_blocks ? log.fenced_length : log.length;
  gathered.add(logs);
}

void wait_relaxed(Knowledge& passed_on, Thread& thread) {
  RelaxedState& state = state_of(thread).relaxed;
  state.wait = thread.site;
  const Seen& told = passed_on.seen();
  join(state.unfenced, told);
  merge(state.unfenced_logs, passed_on.acquired());
  join(thread.seen, thread.block->team->steps_in(told));
}

void acquire_relaxed_waits(Thread& thread) {
  RelaxedState& state = state_of(thread).relaxed;
  join(thread.seen, std::exchange(state.unfenced, {}));
  merge(thread.acquired, std::exchange(state.unfenced_logs, {}));
}

void run_set_up_fence(const ptx::Operands& operands) {
  Thread& thread = operands.thread();
  state_of(thread).relaxed.set_up_fence = ++thread.block->grid->clock;
}

void fence_shared_memory(const ptx::Operands& operands) {
  Thread& thread = operands.thread();
  RelaxedState& state = state_of(thread).relaxed;
  if (operands.has("release")) {
    state.shared_fence = std::make_shared<Outlook>(outlook_of(thread));
  } else {
    join(thread.seen, thread.block->team->narrowed(state.unfenced, Layer::any_shared()));
  }
}

void run_half_fence(const ptx::Operands& operands) {
  const bool releases = operands.has("release");
  const bool is_restricted =
      operands.has("sync_restrict::shared::cta") || operands.has("sync_restrict::shared::cluster");
  if (is_restricted) fence_shared_memory(operands);
  const bool reaches_other_blocks = !operands.has("cta");
  if (releases) {
    release_fence(operands.thread(), reaches_other_blocks, !is_restricted);
  } else {
    acquire_fence(operands.thread(), reaches_other_blocks, !is_restricted);
  }
}

bool comes_before_in(const Block& owner, const Stamp& earlier, const Thread& thread) {
  return comes_before(earlier, thread) || is_published_in(owner, earlier, thread);
}

bool is_published(const Stamp& earlier, const Thread& thread, uintptr_t address) {
  if (thread.block->team->layers.empty()) return false;
  const Block* owner = remote_array_near(*thread.block, address).owner;
  return is_published_in(owner != nullptr ? *owner : *thread.block, earlier, thread);
}

bool explain_relaxed_race(const Stamp& earlier, const Stamp& later, const Array& array,
                          uintptr_t address) {
  if (current == nullptr || !current->block->team) return false;
  const Cluster& cluster = cluster_of(*current->block);
  const RelaxedState& own = state_of(*current).relaxed;
  const bool is_the_wait = cluster.includes(own.unfenced, earlier);
  if (!is_the_wait && !has_heard_of(*current, earlier, Layer::steps())) return false;
  const Site *first = &site_by_id(earlier.site), *second = &site_by_id(later.site);
  if (repeat_finding("race", second, first)) return true;
  Finding finding{
      "race",
      "race on " + array.describe(address) + ": only a relaxed " +
          (is_the_wait ? "wait" : "arrival or wait") + " lies between",
      is_the_wait ? "A .relaxed wait tells that the phase has ended, and orders no memory. Leave "
                    "out .relaxed, or put fence.acq_rel.cluster after the wait."
                  : "A .relaxed arrival or wait orders no memory. Leave out .relaxed, or put "
                    "fence.acq_rel.cluster before such an arrival and after such a wait. "
                    "fence.mbarrier_init covers only mbarrier.init, and a .sync_restrict fence "
                    "only shared memory: before an arrival, the block's own.",
      {{second, describe(later), "accesses it at"}},
      array.name};
  const Site* relaxed =
      is_the_wait ? own.wait
                  : state_of(cluster.block_of(earlier)->threads[earlier.thread]).relaxed.arrival;
  if (relaxed != nullptr)
    finding.witnesses.push_back(
        {relaxed, "", is_the_wait ? "the wait is at" : "the arrival is at"});
  finding.witnesses.push_back({first, describe(earlier), "accesses it at"});
  add_finding(finding);
  return true;
}

}  // namespace lab::emu::hopper
