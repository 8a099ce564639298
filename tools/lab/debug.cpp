// `debug`: a failing exercise, or any program, in gdb on the emulator.
#include <fmt/format.h>

#include "check/random.hpp"
#include "compile/debugger.hpp"
#include "compile/program.hpp"
#include "grading/grader.hpp"
#include "lab/commands.hpp"
#include "lab/path.hpp"
#include "platform/errors.hpp"

namespace lab {
namespace {

int debug_program(const KernelFile& file, const Request& request) {
  ProgramOptions options;
  options.capture_output = true;
  const ProgramRun run = run_program(file, Target::checked(), options);
  fmt::print(stderr, "{}", run.complaint());
  if (run.build_failure) return run.unsupported() ? kExitBadUsage : kExitCodeAtFault;
  return run_debugger({{build_program(file, Target::checked()).binary}}, file.path,
                      run.analysis.findings, request.passed_on);
}

}  // namespace

int debug_command(const Request& request) {
  if (names_other_file(request.subject)) return debug_program(KernelFile(request.subject), request);
  const Exercise exercise = named_or_next(request.subject);
  build_rubrics({exercise});
  const GradeRequest debugging{.file = exercise.file(),
                               .seed = request.seed.value_or(fresh_seed()),
                               .debug = true,
                               .debugger_arguments = request.passed_on};
  const Outcome outcome = run_interactive({{exercise.rubric_program(), encode(debugging)}});
  return outcome.end == Outcome::End::Exited ? outcome.code : kExitBadUsage;
}

}  // namespace lab
