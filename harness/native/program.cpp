#include "native/program.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "native/rubric_jobs.hpp"
#include "platform/decimal_options.hpp"
#include "platform/layout.hpp"
#include "platform/terminal.hpp"

namespace lab::native {
namespace {

std::vector<Job> all_jobs(const KernelFile& file) {
  if (std::vector<Job> jobs = rubric_jobs(); !jobs.empty()) return jobs;
  const Problem& problem = find_problem(file.path.parent_path().filename());
  return {{problem, problem.cases + problem.large_cases}};
}

void require_fit(const Card& card, const Needs& needs) {
  if (card.absence != nullptr) {
    throw UsageError(fmt::format("no GPU can be used: {}.\n./lab runs this file on the emulator.",
                                 card.absence));
  }
  if (!needs.runs_on(card.capability)) {
    throw UsageError(fmt::format("this file needs sm_{}{}, and the {} is sm_{}", needs.capability,
                                 needs.exact_capability ? "a" : "", card.name, card.capability));
  }
  if (needs.shared_bytes > card.shared_bytes) {
    throw UsageError(fmt::format("this file needs {} KB of shared memory, and the {} has {}",
                                 needs.shared_bytes / 1024, card.name, card.shared_bytes / 1024));
  }
}

int run_on_card(const Program& program, const Request& request, uint64_t seed) {
  const KernelFile file(program.kernel_file);
  const std::vector<Job> jobs = choose_jobs(all_jobs(file), file, request);
  const Card card = program.find_card();
  require_fit(card, file.needs);
  print("{} on the {}, seed {}\n", shown(file.path), card.name, seed);

  DeviceApi api{};
  program.device_api(&api);
  const Device device({Target::Kind::Gpu}, api);
  const Module module(program.solve);
  for (const Job& job : jobs) {
    if (!run_job(job, device, module, seed)) return kExitCodeAtFault;
  }
  return kExitFine;
}

}  // namespace

int run(const Program& program, int argc, char** argv) {
  return guarded_main([&] {
    Request request;
    uint64_t seed = fresh_seed();
    CLI::App app("Runs, checks and times " + shown(program.kernel_file) + " on the GPU.");
    auto* size = app.add_option("--size", request.size, "As in 1000, 1e6, 64M or 1920x1080");
    auto* once = app.add_flag("--once", request.once, "One call and no timing, for a profiler");
    app.add_flag("--check", request.check, "Every awkward case, untimed")->excludes(size, once);
    app.add_option("--seed", seed, "For the random inputs");
    read_integers_as_decimal(app);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? kExitFine : kExitBadUsage;
    }
    return run_on_card(program, request, seed);
  });
}

}  // namespace lab::native
