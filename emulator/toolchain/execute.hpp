// Runs a program that was compiled for the emulator, and reads its report.
#pragma once

#include "emulator/analysis/analysis.hpp"
#include "emulator/runtime/control.hpp"
#include "platform/process.hpp"

namespace lab {

struct ProgramOptions {
  Words arguments;
  bool counters = false;
  int devices = 1;
  uint64_t max_steps = emu::kDefaultMaxSteps;
  std::optional<uint64_t> schedule;  // else the one that the environment names, else 0
  std::vector<emu::Footprint> footprints;
  bool capture_output = false;
  Limits limits;
};

namespace emu {

struct Execution {
  Outcome outcome;
  Analysis analysis;
};

// `checked` is as it was compiled.
Execution execute(const fs::path& program, bool checked, const ProgramOptions& options);

}  // namespace emu
}  // namespace lab
