// `grade`, also as CTest runs it.
#include <fmt/format.h>

#include "check/random.hpp"
#include "device/backend.hpp"
#include "grading/grader.hpp"
#include "lab/commands.hpp"
#include "platform/errors.hpp"
#include "platform/parallel.hpp"
#include "platform/process.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"

namespace lab {
namespace {

// CTest hides a test's output, so each grade is left where cmake/ctest_summary.sh will print it.
int answer_ctest(const fs::path& folder, const Exercise& exercise, const Grade& grade) {
  const fs::path base = folder / exercise.rubric_target();
  write_file(base.string() + ".txt", present(grade));
  write_file(base.string() + ".score", fmt::format("{} {}\n", grade.points(), grade.max_points()));
  const bool strict = environment("LAB_STRICT").value_or("0") != "0";
  return grade.passed() ? kExitFine : grade.started || strict ? kExitCodeAtFault : kExitSkipped;
}

}  // namespace

int grade_command(const Request& request) {
  const std::vector<Exercise> exercises = find_exercises(request.subject);
  const bool any_work =
      request.solutions || std::any_of(exercises.begin(), exercises.end(), is_started);
  const Backend backend =
      Backend::choose(any_work || request.backend == "gpu" ? request.backend : "cpu");
  const uint64_t seed = request.seed.value_or(fresh_seed());
  // A plain ctest asks for every exercise, and should not wait for the rubrics of untouched ones.
  const bool only_worth = request.for_ctest && !any_work && request.json.empty();
  if (!only_worth) build_rubrics(exercises);

  std::vector<Grade> grades(exercises.size());
  const auto grade_one = [&](size_t i) {
    const Exercise& exercise = exercises[i];
    if (only_worth) {
      grades[i].id = exercise.id();
      grades[i].started = false;
      grades[i].criteria = {{"all of it", declared_points(exercise), false, "", ""}};
      return;
    }
    Progress::update("Grading " + exercise.id());
    grades[i] =
        request.solutions
            ? run_rubric(exercise,
                         {.file = exercise.solution(), .seed = seed, .backend = backend.name()})
            : grade_student(exercise, seed, backend.name());
  };
  if (backend.gpu() == nullptr) {
    parallel_for(exercises.size(), grade_one);
  } else {  // one at a time, or they would disturb each other's timings
    for (size_t i = 0; i < exercises.size(); ++i) grade_one(i);
  }
  Progress::update("");

  int points = 0, most = 0;
  size_t passed = 0;
  Json list = Json::array();
  for (size_t i = 0; i < grades.size(); ++i) {
    const Grade& grade = grades[i];
    fmt::print("{}", present(grade));
    if (!request.solutions && !fs::exists(exercises[i].file())) {
      fmt::print("  Its file is missing. To get it back: ./lab reset {}\n", grade.id);
    }
    points += grade.points();
    most += grade.max_points();
    passed += grade.passed() ? 1 : 0;
    list.push_back(report_of(grade));
  }
  fmt::print("Score: {}/{}, with {} of {} passed\n", points, most, passed, grades.size());
  write_report(
      request.json,
      {{"exercises", list}, {"points", points}, {"max_points", most}, {"backend", backend.name()}});

  if (const auto folder = environment("LAB_CTEST_GRADES"); folder && request.for_ctest)
    return answer_ctest(*folder, exercises.front(), grades.front());
  return passed == grades.size() ? kExitFine : kExitCodeAtFault;
}

}  // namespace lab
