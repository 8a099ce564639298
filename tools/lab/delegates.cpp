// `demo` and `test`: build something, then hand over to it.
#include <thread>

#include "course/course.hpp"
#include "lab/commands.hpp"
#include "platform/errors.hpp"
#include "platform/layout.hpp"
#include "platform/process.hpp"

namespace lab {
namespace {

Outcome hand_over(std::vector<std::string> words, const Request& request) {
  words.insert(words.end(), request.passed_on.begin(), request.passed_on.end());
  return run_attached({words});
}

}  // namespace

int demo_command(const Request& request) {
  const std::string target = "demo" + find_lecture(request.subject).id();
  build_targets({target});
  const Outcome outcome = hand_over({layout().build / "bin" / target}, request);
  if (outcome.end != Outcome::End::Exited) throw UsageError("the demo " + outcome.describe());
  return outcome.code;
}

int test_command(const Request& request) {
  if (layout().installed || !fs::exists(layout().root / "tests/course")) {
    throw UsageError(
        "Kernel Lab's own tests run in its source checkout.\nTo test your exercises: ./lab grade");
  }
  build_targets({"all", "rubrics"});
  std::vector<std::string> ctest{
      layout().ctest, "--test-dir",
      layout().build, "--label-regex",
      "^project$",    "--output-on-failure",
      "--parallel",   std::to_string(std::thread::hardware_concurrency())};
  ctest.insert(ctest.end(), {"-C", request.full ? "Full" : "Thorough"});
  return hand_over(ctest, request).ok() ? kExitFine : kExitCodeAtFault;
}

}  // namespace lab
