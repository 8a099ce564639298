#include "lab/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "lab/commands.hpp"
#include "platform/errors.hpp"
#include "platform/layout.hpp"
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
    declare_tuning();
    declare_teaching();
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
    require_workspace();
    return chosen_(request_);
  }

 private:
  void require_workspace() const {
    const bool needs_one = chosen_ == next_command || chosen_ == reset_command ||
                           chosen_ == hint_command ||
                           (chosen_ == grade_command && !request_.solutions);
    if (needs_one && layout().installed && !fs::exists(layout().workspace / "exercises"))
      throw UsageError(
          "there are no exercises here. Make a workspace with `lab handout`, and go into it.");
  }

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

  void takes_includes(CLI::App& app) {
    app.add_option("-I", request_.includes, "Also look for headers in this folder")
        ->type_name("DIR")
        ->allow_extra_args(false)
        ->check(CLI::ExistingDirectory.description(""));
  }
  CLI::Option* takes_lectures(CLI::App& app, const std::string& help) {
    return app.add_option("--lectures", request_.lectures, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("NN");
  }
  void takes_private(CLI::App& app) {
    app.add_option("--private", request_.private_folder, "Your own exercises, laid out like tests/")
        ->type_name("DIR")
        ->check(CLI::ExistingDirectory.description(""));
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
    takes_includes(run);
    takes_backend(run);
    takes_json(run);

    CLI::App& eval = command("eval", "Judge a kernel for a problem: PROBLEM FILE.cu", eval_command);
    eval.add_option("problem", request_.problem)->required();
    eval.add_option("file", request_.subject);
    eval.add_flag("--template", request_.print_template, "Print a file to start from");
    eval.add_option("--size", request_.size, "To time or count at, as in 2^20 or 64x512");
    eval.add_option("--baseline", request_.baseline, "A kernel file to time against")
        ->type_name("FILE");
    takes_includes(eval);
    takes_seed(eval);
    takes_backend(eval);
    takes_json(eval);

    CLI::App& bench =
        command("bench", "Time the top rungs beside the vendors' libraries", bench_command);
    bench.add_option("--only", request_.only, "Only these rows")->delimiter(',')->type_name("ID");
    takes_backend(bench);
    takes_json(bench);
  }

  void declare_tuning() {
    TuneRequest& options = request_.tune;
    const auto positive = CLI::PositiveNumber.description("");
    CLI::App& tune = command("tune", "Search for a better kernel: PROBLEM FILE.cu", tune_command);
    tune.add_option("problem", request_.problem)->required();
    tune.add_option("file", request_.subject)->required();
    tune.add_option("--metric", options.metric, "time, speedup, or a counter");
    tune.add_option("--goal", options.goal, "min or max; by default max only for speedup")
        ->check(CLI::IsMember({"min", "minimise", "minimize", "max", "maximise", "maximize"})
                    .description(""));
    tune.add_option("--steps", options.steps, "How many candidates to try (20)")->check(positive);
    tune.add_option("--eval-timeout", options.eval_seconds, "Seconds to judge one (300)")
        ->check(positive);
    tune.add_option("--eval-command", options.eval_command, "A judge that prints `METRIC: value`");
    auto* proposer =
        tune.add_option("--proposer", options.proposer, "A program that writes the next candidate");
    tune.add_option("--instructions", options.instructions,
                    "Text, or a file of it, for the proposer")
        ->needs(proposer);
    tune.add_option("--proposer-timeout", options.proposer_seconds,
                    "Its seconds; by default the judge's")
        ->check(positive)
        ->needs(proposer);
    tune.add_flag("--apply", options.apply, "Replace the file with the winner");
    tune.add_option("--size", request_.size, "To time or count at");
    tune.add_option("--out", request_.out, "Where the log goes (out/tune)")->type_name("DIR");
    takes_includes(tune);
    takes_seed(tune);
    takes_backend(tune);
    takes_json(tune);
  }

  void declare_teaching() {
    CLI::App& report =
        command("report", "Draw a lecture or a .cu file as one HTML page", report_command);
    report
        .add_option("what", request_.subject, "A lecture, or a .cu file; after --, its arguments")
        ->required();
    report.add_option("--out", request_.out, "The page (out/NAME.html)")->type_name("FILE");
    report.add_option("--problem", request_.problem, "What a file's `solve` solves");
    report.add_option("--pictures", request_.pictures, "Also save each picture here, as SVG")
        ->type_name("DIR");
    takes_includes(report);
    takes_backend(report);

    CLI::App& handout =
        command("handout", "Export the course for students, without solutions", handout_command);
    handout.add_option("folder", request_.subject, "A new folder (kernel-lab)");
    takes_lectures(handout, "Only these, as in 03,09");

    CLI::App& grades =
        command("class", "Grade a folder with a folder for each student", class_command);
    grades.add_option("folder", request_.subject)->required();
    takes_lectures(grades, "By default those that anybody worked on");
    takes_private(grades);
    grades.add_option("--out", request_.out, "For the table and the feedback (out/grades)")
        ->type_name("DIR");
    grades.add_flag("--no-sandbox", request_.no_sandbox, "Do not confine the students' code");
    grades
        .add_option("--gradescope", request_.gradescope,
                    "The folder is one student's; write results.json here")
        ->type_name("FILE");
    takes_seed(grades);
    takes_json(grades);

    CLI::App& gradescope =
        command("gradescope", "Build an autograder for Gradescope", gradescope_command);
    gradescope.add_option("zip", request_.subject, "A new file (autograder.zip)");
    takes_lectures(gradescope, "Those to grade, as in 03,09")->required();
    takes_private(gradescope);
    takes_seed(gradescope);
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
