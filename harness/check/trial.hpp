// The child process in which a module runs, and the record that it sends back.
#pragma once

#include <map>

#include "check/compare.hpp"
#include "check/judge.hpp"
#include "emulator/runtime/control.hpp"

namespace lab {

struct TrialLog {
  struct Report {
    size_t instance;
    std::string text;  // from emu::take_report()
  };

  Outcome outcome;
  bool ready = false;       // the device started, and so the module was next
  std::string own_failure;  // of the harness's part of the process
  size_t reached = 0;       // the last instance that was begun
  bool finished = false;    // all were run, and all were right
  Comparison comparison;    // the one that failed; else only the largest difference
  std::string device_error;
  std::vector<Report> reports;
  std::optional<Timing> timing, baseline_timing;
  std::string output;
};

// What the emulator is told for one trial.
struct Setting {
  int devices = 1;
  uint64_t schedule = 0;
  std::vector<emu::Footprint> footprints = {};
};

// `instances` are run in order.
TrialLog run_trial(const fs::path& module, const Target& target,
                   std::span<const Instance> instances, const JudgeOptions& options,
                   const Setting& setting);

// The same calls in this process, for a debugger to watch.
void run_in_this_process(const fs::path& module, const Instance& instance, const Setting& setting);

}  // namespace lab
