#include "grading/grader.hpp"

#include <fmt/format.h>

#include "check/random.hpp"
#include "compile/toolchains.hpp"
#include "platform/errors.hpp"
#include "platform/layout.hpp"
#include "platform/parallel.hpp"
#include "report/terminal.hpp"

namespace lab {
namespace {

// Named by everything that a grade depends on.
fs::path record_for(const Exercise& exercise) {
  std::string inputs =
      emulator_identity() + read_file(exercise.rubric_program()) + read_file(exercise.file());
  for (const fs::path& header : list_folder(exercise.file().parent_path())) {
    const std::string extension = header.extension();
    if (extension == ".h" || extension == ".hpp" || extension == ".cuh")
      inputs += read_file(header);
  }
  return layout().cache / "grades" / fingerprint(inputs);
}

// CMake knows nothing of it, and an installed copy has no build folder anyway.
void build_private_rubric(const Exercise& exercise) {
  const fs::path program = exercise.rubric_program(), stamp = program.string() + ".inputs";
  std::string inputs = emulator_identity();
  for (const fs::path& file : list_folder(exercise.folder)) {
    if (fs::is_regular_file(file)) inputs += read_file(file);
  }
  fs::create_directories(program.parent_path());
  const FileLock lock(program.string() + ".lock");
  if (fs::exists(program) && fs::exists(stamp) && read_file(stamp) == fingerprint(inputs)) return;
  const fs::path libraries = layout().build / "lib";
  std::vector<std::string> words{layout().compiler,
                                 "-std=c++20",
                                 "-O1",
                                 "-DFMT_HEADER_ONLY",
                                 "-I",
                                 layout().root / "common",
                                 "-I",
                                 layout().doctest,
                                 exercise.rubric(),
                                 "-o",
                                 program,
                                 "-L",
                                 libraries,
                                 "-llab_rubric",
                                 "-llab_common",
                                 "-Xlinker",
                                 "-rpath",
                                 "-Xlinker",
                                 libraries};
  words.insert(words.end(), layout().compiler_flags.begin(), layout().compiler_flags.end());
  if (const Outcome outcome = run_captured({words}, kCompilerLimits); !outcome.ok()) {
    throw UsageError(fmt::format("{} does not compile:\n{}", shown(exercise.rubric()),
                                 outcome.output.substr(0, 4000)));
  }
  write_file(stamp, fingerprint(inputs));
}

}  // namespace

void build_rubrics(const std::vector<Exercise>& exercises) {
  std::vector<std::string> targets;
  targets.reserve(exercises.size());
  for (const Exercise& exercise : exercises)
    targets.push_back(exercise.folder.empty() ? exercise.rubric_target() : "lab_rubric");
  build_targets(targets);
  parallel_for(exercises.size(), [&](size_t i) {
    if (!exercises[i].folder.empty()) build_private_rubric(exercises[i]);
  });
}

Grade run_rubric(const Exercise& exercise, GradeRequest request) {
  const TemporaryFolder folder;
  request.answer = folder / "grade.json";
  request.solution = exercise.solution();
  const Outcome outcome = run_captured({{exercise.rubric_program(), encode(request)}});
  if (!outcome.ok()) {
    throw UsageError(
        fmt::format("the rubric of {} {}:\n{}", exercise.id(), outcome.describe(), outcome.output));
  }
  Grade grade = decode_grade(read_file(request.answer));
  grade.id = exercise.id();
  return grade;
}

bool is_started(const Exercise& exercise) {
  return fs::exists(exercise.file()) &&
         !same_source(read_file(exercise.file()), read_file(exercise.stub()));
}

int declared_points(const Exercise& exercise) {
  constexpr std::string_view kMark = "points(";
  const std::string source = read_file(exercise.rubric());
  long total = 0;
  for (size_t at = source.find(kMark); at != std::string::npos; at = source.find(kMark, at + 1))
    total += std::strtol(&source[at + kMark.size()], nullptr, 10);
  return int(total);
}

Grade grade_student(const Exercise& exercise, uint64_t seed, const std::string& backend) {
  if (!is_started(exercise)) {
    Grade grade = run_rubric(exercise, {.file = "", .seed = seed});
    grade.started = false;
    return grade;
  }
  const fs::path record = record_for(exercise);
  Grade grade = run_rubric(
      exercise, {.file = exercise.file(), .seed = seed, .backend = backend, .compile_ahead = true});
  if (fs::exists(exercise.file()) &&
      record == record_for(exercise)) {  // else it was saved again meanwhile
    fs::create_directories(record.parent_path());
    write_file(record, grade.status());
  }
  return grade;
}

std::vector<std::string> statuses(const std::vector<Exercise>& exercises) {
  std::vector<Exercise> started;
  std::copy_if(exercises.begin(), exercises.end(), std::back_inserter(started), is_started);
  build_rubrics(started);

  std::vector<std::string> all(exercises.size(), "not-started");
  const Progress progress("Looking at your exercises");
  parallel_for(exercises.size(), [&](size_t i) {
    if (!is_started(exercises[i])) return;
    if (const fs::path record = record_for(exercises[i]); fs::exists(record)) {
      all[i] = read_file(record);
      return;
    }
    Progress::update("Grading " + exercises[i].id());
    all[i] = grade_student(exercises[i], fresh_seed(), "cpu").status();
  });
  return all;
}

}  // namespace lab
