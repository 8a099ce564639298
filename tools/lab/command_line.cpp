#include "lab/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "lab/commands.hpp"
#include "platform/errors.hpp"
#include "platform/files.hpp"
#include "report/text.hpp"

namespace lab {
namespace {

class CommandLine {
 public:
  CommandLine() {
    app_.get_formatter()->column_width(22);
    app_.footer("Start with `./lab demo 09` or `./lab next`. docs/commands.md has the details.");
    declare_lessons();
    declare_kernels();
    declare_upkeep();
  }

  int run(std::vector<std::string> words) {
    if (words.empty() || words[0] == "help") words = {"--help"};
    if (words[0] == "demo" && words.size() > 1 && !words[1].starts_with('-')) {
      request_.subject = words[1];  // the rest is for the lecture's own executable
      request_.passed_on.assign(words.begin() + 2, words.end());
      return demo_command(request_);
    }
    if (!words[0].starts_with('-') &&
        std::find(names_.begin(), names_.end(), words[0]) == names_.end()) {
      throw UsageError("there is no command `" + words[0] + "`." + suggestion(words[0], names_) +
                       "\nSee `./lab --help`.");
    }
    if (const auto dashes = std::find(words.begin(), words.end(), "--"); dashes != words.end()) {
      request_.passed_on.assign(dashes + 1, words.end());
      words.erase(dashes, words.end());
    }
    const std::string help =
        words.empty() || words[0].starts_with('-') ? "./lab" : "./lab " + words[0];
    try {
      std::reverse(words.begin(), words.end());
      app_.parse(words);
    } catch (const CLI::CallForHelp& call) {
      return app_.exit(call);
    } catch (const CLI::ParseError& error) {
      throw UsageError(std::string(error.what()) + "\nSee `" + help + " --help`.");
    }
    if (chosen_ == nullptr) throw UsageError("name a command. See `./lab --help`.");
    if (!request_.json.empty()) require_writable(request_.json);
    return chosen_(request_);
  }

 private:
  CLI::App& command(const std::string& name, const std::string& purpose,
                    int (*function)(const Request&)) {
    names_.push_back(name);
    return *app_.add_subcommand(name, purpose)->callback([this, function] { chosen_ = function; });
  }

  void takes_json(CLI::App& app) {
    app.add_option("--json", request_.json, "Also write the results to this file")
        ->type_name("FILE");
  }
  void takes_backend(CLI::App& app) {
    app.add_option("--backend", request_.backend, "cpu or gpu; by default the GPU if one works")
        ->check(CLI::IsMember({"cpu", "gpu"}).description(""));
  }
  void takes_seed(CLI::App& app) {
    app.add_option_function<uint64_t>(
        "--seed", [this](const uint64_t& seed) { request_.seed = seed; },
        "Repeat an earlier run's inputs");
  }

  void declare_lessons() {
    command("demo", "Run a lecture's ladders: ./lab demo 09 [--help]", demo_command)
        .add_option("lecture", request_.subject)
        ->required();

    CLI::App& list = command("list", "Show the lectures, and how far you are", list_command);
    list.add_option("lecture", request_.subject);
    takes_json(list);

    command("next", "Show the next exercise to do", next_command)
        .add_option("lecture", request_.subject);

    CLI::App& grade = command("grade", "Grade your exercises: all, 09, or 09/dot", grade_command);
    grade.add_option("which", request_.subject);
    grade.add_flag("--solutions", request_.solutions, "Grade the solutions in their place");
    grade.add_flag("--for-ctest", request_.for_ctest)->group("");
    takes_seed(grade);
    takes_backend(grade);
    takes_json(grade);

    CLI::App& hint = command("hint", "Give one more hint for an exercise", hint_command);
    hint.add_option("exercise", request_.subject, "By default the next one to do");
    hint.add_option("step", request_.step, "Show the hints up to this one")
        ->check(CLI::PositiveNumber.description(""));

    CLI::App& watch = command("watch", "Grade or run a file each time you save it", watch_command);
    watch.add_option("what", request_.subject, "An exercise, a rung, or any .cu file");
    watch.add_option("--problem", request_.problem, "What a scratch file's `solve` solves");
    takes_backend(watch);

    CLI::App& debug =
        command("debug", "Open a failing exercise, or a program, in gdb", debug_command);
    debug.add_option("what", request_.subject,
                     "An exercise or a .cu file; after --, gdb's options");
    takes_seed(debug);

    command("reset", "Start an exercise again, keeping a copy", reset_command)
        .add_option("exercise", request_.subject)
        ->required();
  }

  void declare_kernels() {
    CLI::App& run = command("run", "Run any CUDA program: FILE.cu [-- ARGS]", run_command);
    run.add_option("file", request_.subject)->required();
    auto* counters =
        run.add_flag("--counters", request_.counters, "Count memory traffic, line by line");
    run.add_flag("--unchecked", request_.unchecked, "Emulate faster, with no findings")
        ->excludes(counters);
    run.add_option("--devices", request_.devices, "How many cards to emulate, up to 8")
        ->check(CLI::Range(1, emu::kMaxDevices).description(""));
    run.add_option("--max-steps", request_.max_steps, "Branches until a loop counts as endless");
    takes_backend(run);
    takes_json(run);

    CLI::App& eval = command("eval", "Judge a kernel for a problem: PROBLEM FILE.cu", eval_command);
    eval.add_option("problem", request_.problem)->required();
    eval.add_option("file", request_.subject);
    eval.add_flag("--template", request_.print_template, "Print a file to start from");
    eval.add_option("--size", request_.size, "To time or count at, as in 2^20 or 64x512");
    eval.add_option("--baseline", request_.baseline, "A kernel file to time against")
        ->type_name("FILE");
    takes_seed(eval);
    takes_backend(eval);
    takes_json(eval);

    CLI::App& bench =
        command("bench", "Time the top rungs beside the vendors' libraries", bench_command);
    bench.add_option("--only", request_.only, "Only these rows")->delimiter(',')->type_name("ID");
    takes_backend(bench);
    takes_json(bench);
  }

  void declare_upkeep() {
    command("doctor", "Check this machine's set-up, and say how to fix it", doctor_command);
    command("test", "Run Kernel Lab's own tests; after --, ctest's options", test_command)
        .add_flag("--full", request_.full, "Add the slow ones");
  }

  CLI::App app_{"Kernel Lab: learn CUDA, with a GPU or without one.", "./lab"};
  Request request_;
  std::vector<std::string> names_;
  int (*chosen_)(const Request&) = nullptr;
};

}  // namespace

int run_command_line(int argc, char** argv) {
  return guarded_main([&] { return CommandLine().run({argv + 1, argv + argc}); });
}

}  // namespace lab
