#include "compile/program.hpp"

#include "compile/machine_faults.hpp"
#include "compile/nvcc_review.hpp"
#include "emulator/analysis/present.hpp"
#include "platform/layout.hpp"
#include "platform/parallel.hpp"
#include "platform/terminal.hpp"
#include "platform/text.hpp"

namespace lab {
namespace {

NvccReview review_program(const KernelFile& file) {
  NvccReview whole;
  for (const KernelFile& part : file.cuda_files()) {
    NvccReview review = ask_nvcc(part);
    if (review.failure) return review;
    if (whole.missing.empty()) whole.missing = review.missing;
    whole.footprints.insert(whole.footprints.end(), review.footprints.begin(),
                            review.footprints.end());
  }
  return whole;
}

}  // namespace

bool ProgramRun::unsupported() const {
  return build_failure ? build_failure->unsupported : analysis.unsupported() != nullptr;
}

bool ProgramRun::fine() const {
  return !build_failure && outcome.ok() && analysis.findings.empty();
}

std::string ProgramRun::complaint() const {
  if (build_failure) return wrap(build_failure->headline) + build_failure->detail;
  if (!analysis.findings.empty()) return present(analysis.findings);
  return outcome.ok() ? "" : "the program " + outcome.describe() + "\n";
}

ProgramRun run_program(const KernelFile& file, const Target& target,
                       const ProgramOptions& options) {
  const Build build = [&] {
    const Progress progress("Compiling " + shown(file.path));
    return build_program(file, target);
  }();
  if (build.failure) return {build.failure, {}, {}};

  if (target.is_gpu()) {
    Command command{{build.binary}};
    append(command.words, options.arguments);
    return {
        {}, (options.capture_output ? run_captured : run_attached)(command, options.limits), {}};
  }
  ProgramOptions for_file = options;
  for_file.devices = std::max(options.devices, file.needs.devices);
  emu::Execution run = emu::execute(build.binary, target.is_checked(), for_file);
  if (!run.outcome.ok() && run.analysis.findings.empty() && options.capture_output)
    require_fair_run({run.outcome, true, true, ""});
  return {{}, std::move(run.outcome), std::move(run.analysis)};
}

ProgramRun run_users_program(const KernelFile& file, const Target& target, ProgramOptions options) {
  if (target.is_gpu()) return run_program(file, target, options);
  Build build;
  NvccReview review;
  {
    const Progress progress("Compiling " + shown(file.path));
    parallel_jobs(2, [&](size_t i) {
      if (i == 0) build = build_program(file, target);
      if (i == 1) review = review_program(file);
    });
  }
  if (build.failure && build.failure->if_valid && !review.failure && review.missing.empty())
    return {*build.failure->if_valid, {}, {}};
  if (build.failure || review.failure)
    return {build.failure ? build.failure : review.failure, {}, {}};
  options.footprints = review.footprints;
  ProgramRun run = run_program(file, target, options);
  run.provisional = review.missing;
  return run;
}

}  // namespace lab
