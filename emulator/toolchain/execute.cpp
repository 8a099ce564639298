#include "emulator/toolchain/execute.hpp"

#include "platform/layout.hpp"

namespace lab::emu {

Execution execute(const fs::path& program, bool checked, const ProgramOptions& options) {
  const TemporaryFolder folder;
  const fs::path report = folder / "report.json";
  write_file(report, "");
  Command command{{program},
                  {{kReportVariable, report},
                   {kDevicesVariable, std::to_string(options.devices)},
                   {kStepsVariable, std::to_string(options.max_steps)}}};
  append(command.words, options.arguments);
  if (!layout().launcher.empty()) command.words.insert(command.words.begin(), layout().launcher);
  if (options.counters) command.environment.emplace_back(kCountersVariable, "1");
  if (options.schedule)
    command.environment.emplace_back(kScheduleVariable, std::to_string(*options.schedule));
  std::string footprints;
  for (const auto& [kernel, registers, bytes] : options.footprints)
    footprints += kernel + " " + std::to_string(registers) + " " + std::to_string(bytes) + " ";
  command.environment.emplace_back(kFootprintsVariable, footprints);
  if (!checked) command.environment.emplace_back(kUncheckedVariable, "1");
  Execution run{(options.capture_output ? run_captured : run_attached)(command, options.limits),
                {}};
  if (fs::file_size(report) > 0) run.analysis = analyse({read_file(report)}, program).front();
  return run;
}

}  // namespace lab::emu
