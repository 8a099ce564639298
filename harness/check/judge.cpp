#include "check/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "check/trial.hpp"
#include "compile/machine_faults.hpp"
#include "compile/nvcc_review.hpp"
#include "emulator/analysis/present.hpp"
#include "platform/text.hpp"

namespace lab {
namespace {

constexpr uint64_t kOtherSchedules = 2;
// In the emulator's steps: enough that a kernel could share it out, and what is cheap to run again.
constexpr uint64_t kSizeableWork = 2'000, kMostWorkRepeated = 400'000;

// One partial for each warp is a thirty-second of the input; anything near the whole is the work.
// On a small input, a fixed number of partials could outweigh it, so those are not judged.
bool worked_on_host(const Call& call, const Counters& counters) {
  constexpr size_t kSmallestJudged = size_t{16} * 1024;
  const uint64_t fetched = std::max(counters.bytes_to_host, counters.bytes_read_by_host);
  return input_bytes(call) >= kSmallestJudged && fetched > input_bytes(call) / 4;
}

// The findings of the first instance that has any: the smallest case is the easiest to think about.
size_t gather_findings(Judgement& judgement, const std::vector<Analysis>& analyses,
                       const TrialLog& log) {
  for (size_t i = 0; i < analyses.size(); ++i) {
    if (analyses[i].findings.empty()) continue;
    judgement.findings = analyses[i].findings;
    return log.reports[i].instance;
  }
  return 0;
}

void conclude(Judgement& judgement, Verdict verdict, size_t instance, const std::string& headline,
              const std::string& detail) {
  judgement.verdict = verdict;
  judgement.failed_instance = instance;
  judgement.headline = headline;
  judgement.detail = detail;
}

Verdict verdict_for(const Finding& finding) {
  if (finding.kind == "unsupported") return Verdict::Unsupported;
  if (finding.kind == "endless-loop") return Verdict::Timeout;
  return finding.kind == "crash" ? Verdict::Crashed : Verdict::Unsafe;
}

// Leads with a finding that ended the run, if there is one.
void blame_findings(Judgement& judgement, size_t instance) {
  std::vector<Finding> findings = judgement.findings;
  std::stable_partition(findings.begin(), findings.end(),
                        [](const Finding& f) { return verdict_for(f) != Verdict::Unsafe; });
  std::string detail = explain(findings.front());
  if (findings.size() > 1) detail += wrap("Also: " + findings[1].title, 2) + explain(findings[1]);
  if (findings.size() > 2)
    detail += fmt::format("  ... and {} more findings.\n", findings.size() - 2);
  conclude(judgement, verdict_for(findings.front()), instance, findings.front().title, detail);
}

void blame_ending(Judgement& judgement, const TrialLog& log, const Limits& limits) {
  constexpr std::string_view kUncaught = "uncaught exception: ";  // as isolate() prints it
  const Outcome& outcome = log.outcome;
  const auto say = [&](Verdict verdict, const std::string& headline, const std::string& advice) {
    conclude(judgement, verdict, log.reached, headline, wrap(advice, 2));
  };
  if (!log.device_error.empty()) {
    say(Verdict::Crashed, "CUDA reports: " + log.device_error, "");
  } else if (outcome.end == Outcome::End::OutOfTime) {
    say(Verdict::Timeout, fmt::format("it did not finish in {:g} s", limits.seconds),
        "Look for a loop that never ends. On a slow machine, set LAB_TIME_LIMIT to more seconds.");
  } else if (const size_t at = outcome.output.rfind(kUncaught); at != std::string::npos) {
    say(Verdict::Crashed, "it threw an exception",
        shorten(outcome.output.substr(at + kUncaught.size()), 1000));
  } else if (outcome.end == Outcome::End::Exited) {
    say(Verdict::Crashed, "the program ended before `solve` returned",
        "It " + outcome.describe() + ".");
  } else {
    say(Verdict::Crashed, "it " + outcome.describe(), "");
  }
}

Judgement turned_down(const BuildFailure& failure) {
  Judgement judgement;
  conclude(judgement, failure.unsupported ? Verdict::Unsupported : Verdict::CompileError, 0,
           failure.headline, failure.detail);
  return judgement;
}

struct TrialVerdict {
  Judgement judgement;
  size_t orderly = 0;  // how many of the first instances deserve other schedules
};

// One process's worth.
TrialVerdict judge_trial(const fs::path& module, const Target& target,
                         std::span<const Instance> instances, const JudgeOptions& options,
                         const Setting& setting) {
  TrialLog log = run_trial(module, target, instances, options, setting);
  if (!log.finished) require_fair_run({log.outcome, !target.is_gpu(), log.ready, log.own_failure});
  Judgement judgement;
  judgement.printed = log.outcome.output;
  judgement.max_difference = log.comparison.max_difference;
  judgement.timing = log.timing;
  judgement.baseline_timing = log.baseline_timing;
  judgement.output = std::move(log.output);
  judgement.right = log.finished;

  std::vector<std::string> reports;
  for (const TrialLog::Report& report : log.reports) reports.push_back(report.text);
  const std::vector<Analysis> analyses = analyse(reports, module);
  if (!analyses.empty()) judgement.last = analyses.back();
  const size_t first_with_findings = gather_findings(judgement, analyses, log);

  size_t orderly = 0;
  for (size_t i = 0; i < analyses.size(); ++i) {
    const Analysis& run = analyses[i];
    judgement.most_blocks = std::max(judgement.most_blocks, run.most_blocks);
    if (run.work >= kSizeableWork)
      judgement.parallelism = std::max(judgement.parallelism, double(run.work) / double(run.span));
    if (run.order_matters && target.is_checked() && run.work <= kMostWorkRepeated)
      orderly = std::max(orderly, log.reports[i].instance + 1);
  }

  const auto largest = size_t(std::max_element(instances.begin(), instances.end(),
                                               [](const auto& a, const auto& b) {
                                                 return input_bytes(a.call) < input_bytes(b.call);
                                               }) -
                              instances.begin());
  for (size_t i = 0; i < analyses.size() && log.finished && !options.allow_host_work; ++i) {
    judgement.on_host |= log.reports[i].instance == largest &&
                         worked_on_host(instances[largest].call, analyses[i].total);
  }
  if (judgement.on_host) {
    judgement.right = false;
    conclude(judgement, Verdict::Wrong, largest, "the work is done on the host",
             wrap("`solve` brings much of its input back from the device. Do the work in a kernel; "
                  "finishing a few partial results on the host is fine.",
                  2));
  }

  if (!judgement.findings.empty()) {
    blame_findings(judgement, first_with_findings);
  } else if (!log.comparison.right()) {
    conclude(judgement, Verdict::Wrong, log.reached, log.comparison.headline,
             log.comparison.detail);
    // Where the pattern of wrong elements raises a question about the grid, this answers it.
    if (contains(log.comparison.detail, " grid ") && !judgement.last.last_launch.empty())
      judgement.detail += wrap("The last launch was " + judgement.last.last_launch + ".", 2);
  } else if (!log.finished) {
    blame_ending(judgement, log, options.limits);
  }
  if (!judgement.correct() && judgement.verdict != Verdict::Unsupported) {
    if (!analyses.empty()) judgement.detail += present_notes(judgement.last.notes, 2);
    judgement.detail.insert(
        0, wrap("With " + instances[judgement.failed_instance].description + ":", 2));
  }
  return {judgement, orderly};
}

}  // namespace

std::string name_of(Verdict verdict) {
  constexpr std::array kNames{"correct", "wrong",         "unsafe",     "crashed",
                              "timeout", "compile-error", "unsupported"};
  return kNames.at(size_t(verdict));
}

Limits JudgeOptions::default_limits() {
  const std::string text = environment("LAB_TIME_LIMIT").value_or("30");
  const double seconds = std::strtod(text.c_str(), nullptr);
  if (!(seconds > 0))
    throw UsageError("LAB_TIME_LIMIT must be a number of seconds, not `" + text + "`");
  return {seconds, size_t{4} << 30, size_t{1} << 20};
}

Judgement judge(const Problem& problem, const KernelFile& file, const Target& target,
                const std::vector<Instance>& instances, const JudgeOptions& options) {
  if (instances.empty()) throw std::logic_error("a kernel cannot be judged on no cases");
  const Build build = build_module(file, target, problem.signature, problem.driver);
  if (build.failure) return turned_down(*build.failure);
  const NvccReview review =
      options.ask_nvcc && !target.is_gpu() ? ask_nvcc(file, problem.driver) : NvccReview();
  if (review.failure) return turned_down(*review.failure);

  Setting setting{std::max(options.devices, file.needs.devices), 0, review.footprints};
  auto [judgement, orderly] = judge_trial(build.binary, target, instances, options, setting);
  for (setting.schedule = 1;
       setting.schedule <= kOtherSchedules && orderly > 0 && judgement.correct();
       ++setting.schedule) {
    JudgeOptions again = options;
    again.allow_host_work = true;  // that is settled
    const Judgement other =
        judge_trial(build.binary, target, std::span(instances).first(orderly), again, setting)
            .judgement;
    if (other.correct()) continue;
    judgement = other;
    judgement.schedule = setting.schedule;
    judgement.detail += wrap(fmt::format("It is right when blocks and threads run in order, but a "
                                         "card promises no order. This is schedule {}.",
                                         setting.schedule),
                             2);
  }
  if (!judgement.correct()) judgement.detail += review.warnings;
  judgement.provisional = review.missing;
  return judgement;
}

std::string size_objection(const Problem& problem, const KernelFile& file, const Shape& shape) {
  for (const auto& [name, most] : file.needs.size_limits) {
    const auto found = std::find(problem.dimensions.begin(), problem.dimensions.end(), name);
    if (found == problem.dimensions.end()) {
      throw UsageError(fmt::format("{} limits `{}`, but the sizes of {} are {}", file.path.string(),
                                   name, problem.name, join(problem.dimensions, ", ")));
    }
    if (shape.at(found - problem.dimensions.begin()) > most) {
      return fmt::format("needs {} <= {}", name, with_commas(most));
    }
  }
  return "";
}

}  // namespace lab
