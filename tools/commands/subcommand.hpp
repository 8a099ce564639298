// The subcommands of ./lab. Each is one file, which declares its options and acts on them.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>

#include "platform/decimal_options.hpp"
#include "platform/errors.hpp"
#include "platform/text.hpp"

namespace lab {

// Runs once the command line is parsed, on the words after `--`, and returns the exit status.
using Action = std::function<int(const Words& passed_on)>;

// For a struct of options with a `declare(CLI::App&)`, and the function that takes it.
template <class Options, class Run>
Action subcommand(CLI::App& app, Run run) {
  const auto options = std::make_shared<Options>();
  options->declare(app);
  read_integers_as_decimal(app);
  return [=](const Words& passed_on) {
    if constexpr (requires { options->passed_on; }) options->passed_on = passed_on;
    return run(*options);
  };
}

Action demo_command(CLI::App& app);
Action list_command(CLI::App& app);
Action next_command(CLI::App& app);
Action grade_command(CLI::App& app);
Action hint_command(CLI::App& app);
Action watch_command(CLI::App& app);
Action debug_command(CLI::App& app);
Action reset_command(CLI::App& app);
Action practice_command(CLI::App& app);
Action gpt2_command(CLI::App& app);
Action run_command(CLI::App& app);
Action eval_command(CLI::App& app);
Action bench_command(CLI::App& app);
Action tune_command(CLI::App& app);
Action report_command(CLI::App& app);
Action handout_command(CLI::App& app);
Action class_command(CLI::App& app);
Action gradescope_command(CLI::App& app);
Action vet_command(CLI::App& app);
Action new_command(CLI::App& app);
Action doctor_command(CLI::App& app);
Action test_command(CLI::App& app);

}  // namespace lab
