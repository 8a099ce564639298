// `run`: any standalone CUDA program.
#include <fmt/format.h>

#include "analysis/present.hpp"
#include "compile/program.hpp"
#include "device/backend.hpp"
#include "lab/commands.hpp"
#include "platform/errors.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"

namespace lab {

int run_command(const Request& request) {
  const KernelFile file(request.subject, request.includes);
  const bool wants_emulator = request.counters || request.unchecked || request.devices > 1;
  if (wants_emulator && request.backend == "gpu") {
    throw UsageError(
        "--counters, --unchecked and --devices belong to the emulator; drop --backend gpu");
  }
  const Backend backend = Backend::choose(wants_emulator ? "cpu" : request.backend);
  const Target target = request.unchecked ? Target::unchecked() : backend.target_for(file);
  if (backend.gpu() != nullptr && !target.is_gpu())
    note("Using the CPU emulator: this card cannot run the file.");

  ProgramOptions options;
  options.arguments = request.passed_on;
  options.counters = request.counters;
  options.devices = request.devices;
  options.max_steps = request.max_steps;
  const ProgramRun run = run_program(file, target, options);
  if (request.counters) fmt::print(stderr, "{}", present_counters(run.analysis));
  fmt::print(stderr, "{}", run.complaint());

  Json report{{"backend", target.is_gpu() ? "gpu" : "cpu"},
              {"checked", target.is_checked()},
              {"status", run.unsupported()   ? "unsupported"
                         : run.build_failure ? "compile-error"
                         : run.fine()        ? "ok"
                                             : "failed"},
              {"message", run.complaint()},
              {"findings", to_json(run.analysis.findings)}};
  if (!run.build_failure && run.outcome.end == Outcome::End::Exited)
    report["exit_status"] = run.outcome.code;
  if (request.counters)
    report.update(
        {{"kernels", to_json(run.analysis.kernels)}, {"totals", to_json(run.analysis.total)}});
  write_report(request.json, report);
  return run.unsupported() ? kExitBadUsage : run.fine() ? kExitFine : kExitCodeAtFault;
}

}  // namespace lab
