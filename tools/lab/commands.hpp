// The subcommands of ./lab. Each returns its exit status.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "emulator/control.hpp"

namespace lab {

struct TuneRequest {
  std::string metric, goal, proposer, instructions, eval_command;
  int steps = 20;
  double eval_seconds = 300, proposer_seconds = 0;  // 0: as long as the judge has
  bool apply = false;
};

// Everything that the command line can say; each command reads its own part.
struct Request {
  std::string subject;  // a lecture, an exercise or a file
  std::string problem, backend, json, size, baseline, out;
  std::string private_folder, gradescope, pictures;
  std::vector<std::string> only, lectures, includes;
  std::vector<std::string> passed_on;  // all that follows --
  std::optional<uint64_t> seed;
  uint64_t max_steps = emu::kDefaultMaxSteps;
  int devices = 1, step = 0;
  TuneRequest tune;
  bool for_ctest = false, no_sandbox = false;
  bool solutions = false, counters = false, unchecked = false, print_template = false, full = false;
};

int demo_command(const Request& request);
int grade_command(const Request& request);
int run_command(const Request& request);
int eval_command(const Request& request);
int list_command(const Request& request);
int next_command(const Request& request);
int hint_command(const Request& request);
int reset_command(const Request& request);
int watch_command(const Request& request);
int debug_command(const Request& request);
int doctor_command(const Request& request);
int bench_command(const Request& request);
int tune_command(const Request& request);
int report_command(const Request& request);
int handout_command(const Request& request);
int class_command(const Request& request);
int gradescope_command(const Request& request);
int test_command(const Request& request);

}  // namespace lab
