// `eval`: one verdict on an outside kernel, in lines that a program can read.
#include <fmt/format.h>

#include "check/candidate.hpp"
#include "check/given_size.hpp"
#include "commands/shared_options.hpp"
#include "device/backend.hpp"
#include "emulator/analysis/counters.hpp"
#include "evaluation/evaluation.hpp"
#include "platform/json.hpp"
#include "platform/terminal.hpp"
#include "platform/text.hpp"

namespace lab {
namespace {

struct EvalOptions {
  std::string problem, file, size, baseline, backend, json;
  Words includes;
  std::optional<uint64_t> seed;
  bool print_template = false, unconfined = false;
  // For `tune`, and for the confined judge.
  std::string home, in_place;
  bool must_confine = false;

  void declare(CLI::App& app) {
    app.add_option("problem", problem)->required();
    app.add_option("file", file);
    app.add_flag("--template", print_template, "Print a file to start from");
    app.add_option("--size", size, "To time or count at, as in 2^20 or 64x512");
    app.add_option("--baseline", baseline, "A kernel file to time against")->type_name("FILE");
    app.add_flag("--unconfined", unconfined, "Run it with your rights");
    app.add_option("--home", home)->group("");
    app.add_option("--in-place", in_place)->group("");
    app.add_flag("--must-confine", must_confine)->group("");
    option::includes(app, includes);
    option::seed(app, seed);
    option::backend(app, backend);
    option::json(app, json);
  }
};

Shape size_to_use(const Problem& problem, const std::string& text, bool on_gpu) {
  if (text.empty()) return on_gpu ? problem.gpu_size : problem.cpu_size;
  Shape shape = size_for(problem, text);
  const double most = on_gpu ? 0x1p31 : 0x1p26;
  if (problem.cost(shape).bytes > most) {
    throw UsageError(fmt::format(
        "--size {} is too large: it needs {}, and `eval` allows {} on the {}", text,
        format_bytes(problem.cost(shape).bytes), format_bytes(most), on_gpu ? "GPU" : "CPU"));
  }
  return shape;
}

void print_figures(const Json& report) {
  print("max float diff: {:.3e}\n", report.at("max_float_diff").get<double>());
  if (!report.contains("optimized_us")) {
    for (const CounterInfo& info : kAllCounters)
      print("{}: {}\n", info.name,
            report.value("counters", Json::object()).value(std::string(info.name), uint64_t{0}));
    return;
  }
  if (report.contains("baseline_us"))
    print("baseline time: {:.5f} ms\n", report["baseline_us"].get<double>() / 1000);
  print("optimized time: {:.5f} ms\n", report["optimized_us"].get<double>() / 1000);
  if (report.contains("speedup")) print("speedup: {:.2f}x\n", report["speedup"].get<double>());
}

void print_reason(const Json& report, const EvalOptions& request) {
  const std::string verdict = report.at("verdict"),
                    message = plain_text(report.at("message").get<std::string>());
  const size_t end = message.find('\n');
  print("{}{}", wrap("reason: " + message.substr(0, end)), message.substr(end + 1));
  if (verdict != "compile-error" && verdict != "unsupported") {
    print("  Repeat: ./lab eval {} {} --seed {}\n", request.problem, request.file,
          report.at("seed").get<uint64_t>());
  } else if (report.at("confined") == true &&
             (contains(message, "No such file") || contains(message, "Permission denied") ||
              contains(message, "not found"))) {
    print("{}", wrap("It is confined, and sees only the headers beside or below it, and those in "
                     "folders named by -I.",
                     2));
  }
}

Confinement confinement_for(const EvalOptions& request, const Gpu* gpu) {
  if (request.unconfined) return {};
  Confinement confinement({}, gpu);
  if (confinement.confines()) return confinement;
  if (request.must_confine) {
    throw UsageError("a proposer's code cannot be confined here.\n" + confinement.obstacle() +
                     "\nWith --unconfined it would run with your rights.");
  }
  note(
      "NOT CONFINED: the file runs with your rights, as under `./lab run`. `./lab doctor` says "
      "why.");
  return confinement;
}

std::string full_path(const std::string& path) {
  return path.empty() ? "" : (fs::current_path() / path).lexically_normal().string();
}

int evaluate_file(const EvalOptions& request) {
  const Problem& problem = find_problem(request.problem);
  if (request.print_template) {
    print("{}", starting_file(problem));
    return kExitFine;
  }
  if (!request.in_place.empty()) {
    evaluate_in_place(request.in_place);
    return kExitFine;
  }
  if (request.file.empty()) throw UsageError("name the file to judge, or ask for a --template");
  const KernelFile file(request.file, request.includes);
  const Backend backend = Backend::choose(request.backend);
  const Gpu* gpu = backend.target_for(file).gpu;
  if (backend.gpu() != nullptr && gpu == nullptr)
    note("Using the CPU emulator: this card cannot run the file.");
  const Evaluation evaluation{
      problem.name,
      file.path,
      full_path(request.baseline),
      request.home.empty() ? file.path.parent_path().string() : full_path(request.home),
      {file.include_folders.begin(), file.include_folders.end()},
      request.seed.value_or(fresh_seed()),
      size_to_use(problem, request.size, gpu != nullptr),
      gpu != nullptr ? std::vector{*gpu} : std::vector<Gpu>()};

  Json report{{"problem", problem.name},
              {"verdict", nullptr},
              {"seed", evaluation.seed},
              {"backend", gpu != nullptr ? "gpu" : "cpu"},
              {"size", evaluation.size}};
  try {
    const Confinement confinement = confinement_for(request, gpu);
    report["confined"] = confinement.confines();
    report.update(evaluate(evaluation, confinement));
  } catch (
      const std::exception& error) {  // no verdict; and an earlier report must not stand for one
    report["message"] = error.what();
    write_report(request.json, report);
    throw;
  }
  for (const Json& remark : report["notes"]) note(remark);
  const std::string verdict = report["verdict"];
  print("verdict: {}\n", verdict);
  verdict == "correct" ? print_figures(report) : print_reason(report, request);
  // Kept off stdout, where it could pass for one of the lines above.
  for (const std::string& line : split_lines(report["printed"].get<std::string>()))
    print(stderr, "  | {}\n", shorten(line, kScreenWidth - 4));
  report.erase("printed");
  report.erase("notes");
  write_report(request.json, report);
  return verdict == "correct"       ? kExitFine
         : verdict == "unsupported" ? kExitBadUsage
                                    : kExitCodeAtFault;
}

}  // namespace

Action eval_command(CLI::App& app) { return subcommand<EvalOptions>(app, evaluate_file); }

}  // namespace lab
