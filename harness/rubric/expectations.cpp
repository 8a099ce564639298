#include "grading/rubric.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "check/trial.hpp"
#include "compile/nvcc_review.hpp"
#include "emulator/analysis/present.hpp"
#include "platform/text.hpp"
#include "rubric/numbers.hpp"
#include "rubric/session.hpp"

namespace lab::rubric {
namespace {

// Ends the test case. The reporter splits the message into its headline and the rest.
void fail(const std::string& headline, const std::string& detail) {
  const std::string message = headline + "\n" + detail;
  FAIL(message);
}

// LAB_DEBUGGED_CASE holds a run and a case within it, counted from zero, and then a schedule.
const Judgement& debug_run(const Problem& problem, const Cases& cases, const std::string& wanted) {
  const std::vector<std::string> numbers = split_words(wanted);
  if (session().runs.size() == std::stoul(numbers.at(0))) {
    const KernelFile file = KernelFile::answer(session().request.file);
    const Build build = build_module(file, Target::checked(), problem.signature, problem.driver);
    run_in_this_process(
        build.binary,
        Instance(problem, cases.at(std::stoul(numbers.at(1))), session().request.seed),
        {file.needs.devices, std::stoull(numbers.at(2))});
    std::exit(kExitFine);
  }
  // So that the rubric goes on to the wanted run.
  Judgement& judgement = session().runs.emplace_back(Run{problem, cases, {}}).judgement;
  judgement.right = judgement.last.counted = true;
  return judgement;
}

const Judgement& run(const Problem& problem, const Cases& cases, const Target& target,
                     uint64_t max_threads = UINT64_MAX) {
  Session& state = session();
  if (state.skipping) fail("not graded", "");
  if (const auto wanted = environment(kDebuggedCase)) return debug_run(problem, cases, *wanted);
  // Code that does not compile, hangs or eats the memory would only do so again.
  for (const Run& earlier : state.runs) {
    const Verdict verdict = earlier.judgement.verdict;
    if (verdict == Verdict::CompileError || verdict == Verdict::Timeout ||
        verdict == Verdict::Unsupported) {
      fail(earlier.judgement.headline, earlier.judgement.detail);
    }
  }
  Judgement judgement;
  try {
    const KernelFile file = KernelFile::answer(state.request.file);
    if (state.request.compile_ahead && state.runs.empty())
      compile_side_by_side(file, target, problem.signature, problem.driver);
    const std::vector<Instance> instances = instantiate(problem, cases, state.request.seed);
    judgement = judge(problem, file, target, instances,
                      {.ask_nvcc = !state.request.stop_early, .max_threads = max_threads});
    if (judgement.verdict == Verdict::Unsupported && state.request.backend == "gpu")
      judge_on_gpu_instead(problem, file, instances, judgement);
  } catch (const BadKernelFile& error) {
    judgement.verdict = Verdict::CompileError;
    judgement.headline = error.what();
  }
  if (!judgement.correct() && state.grade.printed.empty()) state.grade.printed = judgement.printed;
  if (!judgement.provisional.empty()) state.grade.provisional = judgement.provisional;
  if (judgement.last.counted && judgement.right) state.grade.counters = judgement.last.total;
  state.runs.push_back({problem, cases, std::move(judgement)});
  return state.runs.back().judgement;
}

void require(bool condition, const Judgement& judgement) {
  if (!condition) fail(judgement.headline, judgement.detail);
  CHECK(condition);
}

// The emulator's answer can be right where no card's would be.
bool right_on_a_card(const Judgement& judgement) {
  const std::set<std::string> fatal{"race",         "host-pointer",  "device-pointer",
                                    "misaligned",   "failed-launch", "constant-write",
                                    "wrong-device", "bad-mask"};
  return judgement.right &&
         std::none_of(judgement.findings.begin(), judgement.findings.end(),
                      [&](const Finding& finding) { return fatal.contains(finding.kind); });
}

void require_right_so_far() {
  for (const Run& earlier : session().runs)
    require(right_on_a_card(earlier.judgement), earlier.judgement);
}

// A right answer may launch more threads than the emulator has time for. That proves nothing.
void try_size(const Problem& problem, const Case& one, uint64_t max_threads) {
  const Judgement& judgement = run(problem, {one}, Target::unchecked(), max_threads);
  if (judgement.verdict != Verdict::Unsupported)
    return require(right_on_a_card(judgement), judgement);
  Judgement& kept = session().runs.back().judgement = Judgement();
  kept.right = true;
  kept.most_blocks = UINT64_MAX;
}

}  // namespace

Session& session() {
  static Session state;
  return state;
}

doctest::description points(int worth) {
  static std::deque<std::string> texts;  // doctest keeps only the pointer
  return {texts.emplace_back(std::to_string(worth)).c_str()};
}

void expect_right(const Problem& problem, const Cases& cases) {
  const Judgement& judgement = run(problem, cases, Target::checked());
  require(right_on_a_card(judgement), judgement);
}

void expect_right_when_large(const Problem& problem, const Cases& cases) {
  // With the checks off, a bug that they would have named only crashes or hangs.
  require_right_so_far();
  const Judgement& judgement = run(problem, cases, Target::unchecked());
  require(right_on_a_card(judgement), judgement);
}

void expect_any_size(const Problem& problem, const Sizes& sizes) {
  std::vector<Run>& runs = session().runs;
  const auto is_faulty = [](const Run& earlier) { return !earlier.judgement.correct(); };
  if (std::any_of(runs.begin(), runs.end(), is_faulty)) return;
  if (!sizes.large.empty()) try_size(problem, {sizes.large, sizes.data}, 5'000'000);

  uint64_t blocks = 0;
  for (const Run& earlier : runs) blocks = std::max(blocks, earlier.judgement.most_blocks);
  session().has_one_block = blocks == 1 && !sizes.one_block_is_enough;

  // Anything larger is a mask, or stands for infinity.
  constexpr uint64_t kLargestLimit = uint64_t{1} << 26;
  if (!sizes.huge.empty() &&
      names_number_between(read_text(session().request.file), 1025, kLargestLimit))
    try_size(problem, {sizes.huge, sizes.data}, 20'000'000);
}

void expect_no_findings() {
  if (session().runs.empty()) fail("nothing was run", "");
  for (const Run& earlier : session().runs) require(earlier.judgement.correct(), earlier.judgement);
}

Counters measure(const Problem& problem, const Case& one) {
  require_right_so_far();
  const Judgement& judgement = run(problem, {one}, Target::checked());
  require(judgement.correct(), judgement);
  if (!judgement.last.counted)
    fail("its counters are not known",
         wrap("The emulator cannot run this file, so its budgets cannot be checked.", 2));
  return judgement.last.total;
}

void expect_at_most(const Counters& counters, Counter counter, uint64_t budget,
                    const std::string& advice) {
  const uint64_t used = counters.*counter;
  if (used > budget) {
    const Run& last = session().runs.back();
    fail(fmt::format("{} is {}, over the budget of {}", info_of(counter).name, with_commas(used),
                     with_commas(budget)),
         wrap("With " + last.problem.describe(last.cases.back()) + ":", 2) +
             costliest_line(last.judgement.last, counter) + wrap(advice, 2));
  }
  CHECK(used <= budget);
}

void expect_at_least(const Counters& counters, Counter counter, uint64_t least,
                     const std::string& advice) {
  const uint64_t counted = counters.*counter;
  if (counted < least) {
    const Run& last = session().runs.back();
    fail(fmt::format("{} is {}, short of {}", info_of(counter).name, with_commas(counted),
                     with_commas(least)),
         wrap("With " + last.problem.describe(last.cases.back()) + ":", 2) + wrap(advice, 2));
  }
  CHECK(counted >= least);
}

}  // namespace lab::rubric
