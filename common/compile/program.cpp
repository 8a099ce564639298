#include "compile/program.hpp"

#include "analysis/present.hpp"
#include "platform/layout.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace lab {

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

  const TemporaryFolder folder;
  const fs::path report = folder / "report.json";
  Command command{options.arguments};
  command.words.insert(command.words.begin(), build.binary);
  if (!layout().launcher.empty()) command.words.insert(command.words.begin(), layout().launcher);
  if (!target.is_gpu()) {
    command.environment = {
        {emu::kReportVariable, report},
        {emu::kDevicesVariable, std::to_string(std::max(options.devices, file.needs.devices))},
        {emu::kStepsVariable, std::to_string(options.max_steps)}};
    if (options.counters) command.environment.emplace_back(emu::kCountersVariable, "1");
    if (!target.is_checked()) command.environment.emplace_back(emu::kUncheckedVariable, "1");
  }
  ProgramRun run;
  run.outcome = (options.capture_output ? run_captured : run_attached)(command, options.limits);
  if (fs::exists(report) && fs::file_size(report) > 0) {
    run.analysis = analyse({read_file(report)}, build.binary).front();
  }
  return run;
}

}  // namespace lab
