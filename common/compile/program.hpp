// Runs a standalone CUDA program on either backend.
#pragma once

#include "analysis/analysis.hpp"
#include "compile/build.hpp"
#include "emulator/control.hpp"
#include "platform/process.hpp"

namespace lab {

struct ProgramOptions {
  std::vector<std::string> arguments;
  bool counters = false;
  int devices = 1;
  uint64_t max_steps = emu::kDefaultMaxSteps;
  bool capture_output = false;
  Limits limits;
};

struct ProgramRun {
  std::optional<BuildFailure> build_failure;
  Outcome outcome;
  Analysis analysis;  // empty on a GPU

  [[nodiscard]] bool unsupported() const;
  [[nodiscard]] bool fine() const;
  // What went wrong, for a person; empty if nothing did.
  [[nodiscard]] std::string complaint() const;
};

ProgramRun run_program(const KernelFile& file, const Target& target, const ProgramOptions& options);

}  // namespace lab
