#include "register_inputs.hpp"

#include <algorithm>

#include "emulator/runtime/control.hpp"
#include "findings.hpp"
#include "lab_emulator/launch.hpp"

namespace lab::emu {
namespace {

constexpr size_t kRunsKept = 64;
// All lanes run the same code, and a copy of the stack is dear.
constexpr unsigned kLanesPerWitness = 9;

// Without the variables' margins, which hold whatever an earlier call left there.
std::vector<uint32_t> stack_above(const ptx::Operands& operands) {
  const Thread& thread = operands.thread();
  std::vector<uint32_t> words;
  for (auto at = reinterpret_cast<uintptr_t>(operands.end_of_slots()); at < thread.fiber.top();) {
    const Variable* variable = thread.variables.around(at);
    if (variable == nullptr ||
        (at + 4 > variable->start && at < variable->start + variable->bytes)) {
      words.push_back(word_at(at));
      at += 4;
    } else {
      at = (at < variable->start ? variable->start : variable->high) & ~uintptr_t{3};
    }
  }
  return words;
}

bool holds_word(std::span<const uint32_t> words, uint32_t word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

void report_overwritten_input(const Thread& thread, const Site* late_wait) {
  if (repeat_finding("race", thread.site)) return;
  Finding finding{
      "race",
      "race on the registers that a running wgmma reads its A or its metadata from",
      late_wait != nullptr
          ? "This turn's values are loaded before the wait for the last turn's wgmma, and a loop "
            "uses the same registers in every turn, whatever the variables. Wait first; or put "
            "#pragma unroll 2 before the loop, which gives it two sets."
          : "This wgmma gets new values while an earlier turn's is still running, and a loop uses "
            "the same registers in every turn. Let a wgmma.wait_group cover it before the next are "
            "loaded; or keep each in an array element of its own, in a loop with #pragma unroll.",
      {{thread.site, describe(thread), "starts it again at"}}};
  if (late_wait != nullptr) finding.witnesses.push_back({late_wait, "", "the wait is at"});
  add_finding(finding);
}

}  // namespace

void RegisterInputs::note_start(const ptx::Operands& wgmma, uint32_t batch) {
  const std::vector<ptx::Value>& a = wgmma.list(1);
  const bool has_a = a.size() > 1, is_sparse = wgmma.has("sp");
  if (!options().checked || (!has_a && !is_sparse)) return;
  Thread& thread = wgmma.thread();
  Run next{thread.site, &wgmma.instruction(), wgmma.home_of(wgmma.scalar(0)), batch, thread.steps};
  for (size_t i = 0; has_a && i < a.size(); ++i) next.inputs.at(i) = uint32_t(wgmma.get(a[i]));
  if (is_sparse) next.inputs.back() = uint32_t(wgmma.input(3));
  if (!thread.register_inputs) thread.register_inputs = std::make_shared<RegisterInputs>();
  thread.register_inputs->start(wgmma, std::move(next));
}

void RegisterInputs::start(const ptx::Operands& wgmma, Run next) {
  const Thread& thread = wgmma.thread();
  const auto last =
      std::find_if(runs_.rbegin(), runs_.rend(), [&](const Run& run) { return run.is_of(next); });
  if (last != runs_.rend() && is_unrolled_since(*last)) next.copy = last->copy + 1;
  const auto victim = std::find_if(runs_.begin(), runs_.end(), [&](const Run& run) {
    if (!run.is_of(next)) return false;
    return run.wait == nullptr ? overwrites(next, run, wgmma) : came_too_early(next, run);
  });
  if (victim != runs_.end()) report_overwritten_input(thread, victim->wait);

  std::erase_if(runs_, [&](const Run& run) { return run.shares_registers(next); });
  while (runs_.size() >= kRunsKept && runs_.front().wait != nullptr) runs_.pop_front();
  if (thread.lane() % kLanesPerWitness == 0) next.stack_at_start = stack_above(wgmma);
  runs_.push_back(std::move(next));
}

bool RegisterInputs::is_unrolled_since(const Run& run) const {
  return std::any_of(loops_.begin(), loops_.end(),
                     [&](const Loop& loop) { return loop.turn > run.step && loop.end < run.step; });
}

// Whether nvcc unrolls a loop is not known here. Within a batch it is taken to, given either the
// pragma or an array that keeps each value. From one batch to the next it takes both.
bool RegisterInputs::overwrites(const Run& next, const Run& running, const ptx::Operands& wgmma) {
  const bool is_same_batch = next.batch == running.batch;
  const bool is_rolled = next.shares_registers(running);
  if (next.accumulator != running.accumulator || (is_same_batch && !is_rolled)) return false;
  for (size_t i = 0; i < next.inputs.size(); ++i) {
    const uint32_t old = running.inputs[i];
    if (next.inputs[i] == old) continue;
    if ((is_rolled && !is_same_batch) || (old != 0 && !holds_word(stack_above(wgmma), old)))
      return true;
  }
  return false;
}

// Whether the new values came into being while the old ones were in use.
bool RegisterInputs::came_too_early(const Run& next, const Run& over) const {
  if (over.stack_at_wait.empty() || !over.shares_registers(next)) return false;
  bool is_any_new = false;
  for (size_t i = 0; i < next.inputs.size(); ++i) {
    const uint32_t word = next.inputs[i];
    const auto has_it_too = [&](const Run& run) { return holds_word(run.inputs, word); };
    if (holds_word(over.stack_at_start, word) ||
        std::any_of(runs_.begin(), runs_.end(), has_it_too))
      continue;
    if (!holds_word(over.stack_at_wait, word)) return false;
    is_any_new = true;
  }
  if (!is_any_new) return false;
  // ptxas does look as far as a wait later in the same turn.
  next.site->graph->update_order();
  return over.wait->rank < next.site->rank;
}

void RegisterInputs::note_wait(const ptx::Operands& wait, uint32_t batches_over) {
  for (Run& run : runs_) {
    if (run.wait != nullptr || run.batch >= batches_over) continue;
    run.wait = wait.thread().site;
    if (!run.stack_at_start.empty()) run.stack_at_wait = stack_above(wait);
  }
}

void RegisterInputs::note_branch(const Thread& thread, uint64_t outcome) {
  if (outcome != 0 && outcome != kUnrolledTurn) return;
  const auto loop = std::find_if(loops_.begin(), loops_.end(),
                                 [&](const Loop& one) { return one.condition == thread.site; });
  if (loop != loops_.end()) {
    (outcome != 0 ? loop->turn : loop->end) = thread.steps;
  } else if (outcome != 0) {
    loops_.push_back({thread.site, thread.steps});
  }
}

}  // namespace lab::emu
