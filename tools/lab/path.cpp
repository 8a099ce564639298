// `list`, `next`, `hint` and `reset`.
#include "lab/path.hpp"

#include <fmt/format.h>

#include "compile/kernel_file.hpp"
#include "grading/grader.hpp"
#include "lab/commands.hpp"
#include "platform/errors.hpp"
#include "platform/layout.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace lab {
namespace {

std::string status_word(const std::string& status) {
  const Tone tone = status == "passed" ? Tone::Good : status == "failed" ? Tone::Bad : Tone::Faint;
  return paint(tone, fmt::format("{:<11}", status == "not-started" ? "not started" : status));
}

// hints.md has a `## ` heading for each step.
std::vector<std::string> read_hints(const Exercise& exercise) {
  std::vector<std::string> hints;
  for (const std::string& line : split_lines(read_file(exercise.hints()))) {
    if (line.starts_with("## ")) {
      hints.emplace_back();
    } else if (!hints.empty() && !line.starts_with("```")) {
      hints.back() += line + "\n";
    }
  }
  return hints;
}

// How many hints have been shown: a number in a file of its own, so that no two commands collide.
fs::path hint_record(const Exercise& exercise) {
  return layout().workspace / ".lab/hints" / exercise.lecture / exercise.name;
}

size_t advance_hints(const Exercise& exercise, size_t available) {
  const fs::path record = hint_record(exercise);
  const size_t seen = fs::exists(record) ? std::strtoul(read_file(record).c_str(), nullptr, 10) : 0;
  const size_t now = seen < available ? seen + 1 : available;
  require_writable(record);
  write_file(record, fmt::format("{}\n", now));
  return now;
}

}  // namespace

std::optional<Exercise> next_exercise(const std::string& lecture) {
  const std::vector<Exercise> exercises = find_exercises(lecture);
  const std::vector<std::string> all = statuses(exercises);
  // One that is under way comes before one that was passed over.
  for (const char* wanted : {"failed", "not-started"}) {
    const auto found = std::find(all.begin(), all.end(), wanted);
    if (found != all.end()) return exercises[found - all.begin()];
  }
  return std::nullopt;
}

Exercise named_or_next(const std::string& text) {
  if (const auto found = find_exercises(text); found.size() == 1) return found.front();
  if (const auto next = next_exercise(text)) return *next;
  throw UsageError("they have all passed; name an exercise, as in 09/dot");
}

bool names_other_file(const std::string& text) {
  return text.ends_with(".cu") &&
         fs::absolute(text).lexically_normal().parent_path().parent_path() !=
             layout().workspace / "exercises";
}

int list_command(const Request& request) {
  const auto lectures =
      request.subject.empty() ? all_lectures() : std::vector{find_lecture(request.subject)};
  const std::vector<std::string> all = statuses(find_exercises(request.subject));
  auto status = all.begin();
  Json report = Json::array();
  for (const LectureFolder& lecture : lectures) {
    fmt::print("{}\n", paint(Tone::Strong, lecture.id() + "  " + lecture.title()));
    Json exercises = Json::array();
    for (const Exercise& exercise : lecture.exercises()) {
      const std::string start = fmt::format("  {:<22} {} ", exercise.id(), status_word(*status));
      fmt::print("{}{}\n", start, shorten(exercise.title(), kScreenWidth - display_width(start)));
      exercises.push_back({{"id", exercise.id()},
                           {"title", exercise.title()},
                           {"status", *status++},
                           {"file", shown(exercise.file())}});
    }
    report.push_back({{"id", lecture.id()},
                      {"name", lecture.name},
                      {"title", lecture.title()},
                      {"exercises", exercises}});
  }
  fmt::print("{} of {} passed. `./lab next` shows what to do.\n",
             std::count(all.begin(), all.end(), "passed"), all.size());
  write_report(request.json, {{"lectures", report}});
  return kExitFine;
}

int next_command(const Request& request) {
  const auto exercise = next_exercise(request.subject);
  if (!exercise) {
    fmt::print("Every exercise{} has passed.\n", request.subject.empty() ? "" : " of that lecture");
    return kExitFine;
  }
  fmt::print("{}\n\n",
             paint(Tone::Strong, exercise->id() + (is_started(*exercise) ? "  (under way)" : "")));
  for (const std::string& line : split_lines(read_file(exercise->stub()))) {
    if (!line.starts_with("//")) break;
    fmt::print("{}\n", line.size() > 2 ? " " + line.substr(2) : "");
  }
  fmt::print("\n  Read   lectures/{}/README.md\n  Edit   {}\n", exercise->lecture,
             shown(exercise->file()));
  fmt::print("  Check  ./lab grade {0}   (or: ./lab watch {0})\n  Stuck  ./lab hint {0}\n",
             exercise->id());
  return kExitFine;
}

int hint_command(const Request& request) {
  const Exercise exercise = named_or_next(request.subject);
  const std::vector<std::string> hints = read_hints(exercise);
  if (size_t(request.step) > hints.size())
    throw UsageError(fmt::format("{} has {} hints", exercise.id(), hints.size()));
  const size_t count = request.step > 0 ? request.step : advance_hints(exercise, hints.size());
  for (size_t i = 0; i < count; ++i) {
    fmt::print(
        "{}\n{}\n\n",
        paint(Tone::Strong, fmt::format("{}, hint {} of {}", exercise.id(), i + 1, hints.size())),
        trim(hints[i]));
  }
  if (count < hints.size()) {
    fmt::print("For one more: ./lab hint {}\n", exercise.id());
  } else if (fs::exists(exercise.solution())) {
    fmt::print("That is all. The solution is {}\n", shown(exercise.solution()));
  }
  return kExitFine;
}

int reset_command(const Request& request) {
  const Exercise exercise = find_exercise(request.subject);
  const std::string stub = read_file(exercise.stub());
  require_writable(exercise.file());
  if (fs::exists(exercise.file()) && read_file(exercise.file()) != stub) {
    fmt::print("Your version is kept as {}\n", shown(keep_copy(exercise.file())));
  }
  write_file(exercise.file(), stub);
  std::error_code ignored;
  fs::remove(hint_record(exercise), ignored);
  fmt::print("{} is as it began.\n", exercise.id());
  return kExitFine;
}

}  // namespace lab
