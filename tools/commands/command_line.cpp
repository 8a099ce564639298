#include "commands/command_line.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "commands/subcommand.hpp"

namespace lab {
namespace {

struct Listing {
  const char *name, *purpose;
  Action (*declare)(CLI::App&);
};

constexpr std::array kSubcommands = std::to_array<Listing>({
    {"demo", "Run a lecture's ladders: ./lab demo 09 [--help]", demo_command},
    {"list", "Show the lectures, and how far you are", list_command},
    {"next", "Show the next exercise to do", next_command},
    {"grade", "Grade your exercises: all, 09, or 09/dot", grade_command},
    {"hint", "Give one more hint for an exercise", hint_command},
    {"watch", "Grade or run a file each time you save it", watch_command},
    {"debug", "Open a failing exercise, or a program, in gdb", debug_command},
    {"reset", "Start an exercise again, keeping a copy", reset_command},
    {"practice", "Solve a whole problem, and see which rung yours is like", practice_command},
    {"gpt2", "Run GPT-2 on your own kernels: \"PROMPT\", or --train", gpt2_command},
    {"run", "Run any CUDA program: FILE.cu [MORE...] [-- ARGS]", run_command},
    {"eval", "Judge a kernel for a problem: PROBLEM FILE.cu", eval_command},
    {"bench", "Time the top rungs beside the vendors' libraries", bench_command},
    {"tune", "Search for a better kernel: PROBLEM FILE.cu", tune_command},
    {"report", "Draw a lecture, an exercise or a file as one HTML page", report_command},
    {"handout", "Export the course for students, without solutions", handout_command},
    {"class", "Grade a class, from its download to its gradebook", class_command},
    {"gradescope", "Build an autograder for Gradescope", gradescope_command},
    {"vet", "Check that private exercises can be passed, and failed", vet_command},
    {"new", "Add a rung, an exercise or a lecture to the course", new_command},
    {"doctor", "Check this machine's set-up, and say how to fix it", doctor_command},
    {"test", "Run Kernel Lab's own tests; after --, ctest's options", test_command},
});

int dispatch(Words words) {
  CLI::App app("Kernel Lab: learn CUDA, with a GPU or without one.", "./lab");
  app.get_formatter()->column_width(22);
  app.footer("Start with `./lab demo 09` or `./lab next`. docs/commands.md has the details.");
  Words names;
  std::map<std::string, Action> actions;
  for (const auto& [name, purpose, declare] : kSubcommands)
    actions[names.emplace_back(name)] = declare(*app.add_subcommand(name, purpose));

  if (words.empty() || words[0] == "help") words = {"--help"};
  const std::string name = words[0];
  if (!name.starts_with('-') && !actions.contains(name)) {
    throw UsageError("there is no command `" + name + "`." + suggestion(name, names) +
                     "\nSee `./lab --help`.");
  }
  // What follows a demo's lecture is for that lecture's own executable.
  if (name == "demo" && words.size() > 1 && !words[1].starts_with('-'))
    words.insert(words.begin() + 2, "--");
  Words passed_on;
  if (const auto dashes = std::find(words.begin(), words.end(), "--"); dashes != words.end()) {
    passed_on.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  try {
    std::reverse(words.begin(), words.end());
    app.parse(words);
  } catch (const CLI::CallForHelp& call) {
    return app.exit(call);
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + "\nSee `./lab " +
                     (actions.contains(name) ? name + " " : "") + "--help`.");
  }
  if (!actions.contains(name)) throw UsageError("name a command. See `./lab --help`.");
  return actions[name](passed_on);
}

}  // namespace

int run_command_line(int argc, char** argv) {
  return guarded_main([&] { return dispatch({argv + 1, argv + argc}); });
}

}  // namespace lab
