#include "gpt2/run/lineup.hpp"

#include "course/learning_path.hpp"
#include "gpt2/run/modules.hpp"
#include "grading/progress.hpp"
#include "platform/layout.hpp"
#include "platform/parallel.hpp"
#include "platform/table.hpp"
#include "platform/terminal.hpp"

namespace lab::capstone {
namespace {

bool comes_first(const Exercise& a, const Exercise& b) {
  return std::pair(place_on_path(a.lecture), place_on_path(a.lecture, a.name)) <
         std::pair(place_on_path(b.lecture), place_on_path(b.lecture, b.name));
}

// `absent` are those whose lectures a handout leaves out.
[[noreturn]] void ask_for(std::vector<Exercise> needed, const Words& absent, bool uses_mine) {
  if (!uses_mine) throw UsageError("this copy of the course has no solutions. Try --kernels mine.");
  std::sort(needed.begin(), needed.end(), comes_first);
  std::string list;
  for (const Exercise& exercise : needed)
    list +=
        fmt::format("\n  {:<22}{}", exercise.id(), is_started(exercise) ? "fails" : "not started");
  for (const std::string& id : absent) list += fmt::format("\n  {:<22}not handed out yet", id);
  throw UsageError("this copy of the course has no solutions, so GPT-2 still needs:" + list);
}

}  // namespace

Lineup::Lineup(const Request& request, Task task) : task_(task) {
  backend_ = Backend::choose(request.backend);
  if (request.kernels == "fastest") {
    choose_rung();
  } else {
    choose_exercises(request.kernels == "mine");
  }
  const auto runs_on_card = [&](const fs::path& file) {
    return backend_.target_for(KernelFile(file)).is_gpu();
  };
  bool on_card = backend_.gpu() != nullptr && (!is_one_rung() || runs_on_card(rung_));
  for (const Choice& choice : choices_) on_card = on_card && runs_on_card(choice.file);
  if (backend_.gpu() != nullptr && !on_card) {
    if (request.backend == "gpu") throw UsageError("this card cannot run all of those kernels");
    note("Using the CPU emulator: this card cannot run all of the kernels.");
  }
  target_ = on_card ? Target::on(*backend_.gpu()) : Target::unchecked();
}

void Lineup::choose_exercises(bool uses_mine) {
  std::vector<const OperationFacts*> operations;
  const std::vector<Exercise> here = find_exercises("");
  std::vector<Exercise> exercises, undone, needed;
  Words absent;
  for (const OperationFacts& facts : all_operations()) {
    if (!(task_ == Task::Train ? facts.trains : facts.generates)) continue;
    const auto exercise = std::find_if(
        here.begin(), here.end(), [&](const Exercise& one) { return one.id() == facts.exercise; });
    if (exercise == here.end()) {
      absent.emplace_back(facts.exercise);
      continue;
    }
    operations.push_back(&facts);
    exercises.push_back(*exercise);
  }
  if (uses_mine) statuses_ = statuses(exercises);
  for (size_t i = 0; i < exercises.size(); ++i) {
    const bool is_mine = uses_mine && statuses_[i] == "passed";
    choices_.push_back(
        {operations[i], is_mine, is_mine ? exercises[i].file() : exercises[i].solution()});
    if (uses_mine && !is_mine) undone.push_back(exercises[i]);
    if (!fs::exists(choices_.back().file)) needed.push_back(exercises[i]);
  }
  if (!needed.empty() || !absent.empty()) ask_for(needed, absent, uses_mine);
  if (!undone.empty())
    next_exercise_ = std::min_element(undone.begin(), undone.end(), comes_first)->id();
}

const Problem& Lineup::problem() const {
  return find_problem(task_ == Task::Train ? "gpt2_train" : "gpt2_decode");
}

// The highest that the card can run. What the higher ones save is nothing to the emulator.
void Lineup::choose_rung() {
  for (const fs::path& file : list_folder(capstone_folder() / problem().name)) {
    if (file.extension() == ".cu" &&
        (rung_.empty() || backend_.target_for(KernelFile(file)).is_gpu()))
      rung_ = file;
  }
}

void Lineup::require_room_for(int head_width, int width) const {
  constexpr int kHeadWidth = 64, kWidest = 1600;
  if (!is_one_rung() || (head_width == kHeadWidth && width <= kWidest)) return;
  throw UsageError(
      fmt::format("--kernels fastest needs heads that are {} wide, and a width of at "
                  "most {}. This model has {} and {}.",
                  kHeadWidth, kWidest, head_width, width));
}

void Lineup::compile() {
  const Progress progress("Compiling the kernels");
  if (is_one_rung()) {
    const std::string driver =
        task_ == Task::Train ? read_file(layout().root / "tools/gpt2/run/step_halves.cuh.in") : "";
    rung_module_ = module_of(KernelFile(rung_), target_, problem().signature, driver);
  }
  parallel_jobs(choices_.size(), [&](size_t i) {
    Choice& choice = choices_[i];
    choice.module = module_of(KernelFile::answer(choice.file), target_,
                              fmt::format("void solve({})", choice.facts->parameters));
  });
}

void Lineup::add_to(Json& report, const Json& tallies) const {
  report["backend"] = target_.is_gpu() ? "gpu" : "cpu";
  report["next_exercise"] = next_exercise_.empty() ? Json() : Json(next_exercise_);
  if (is_one_rung()) report["rung"] = shown(rung_);
  const char* measure = target_.is_gpu() ? "microseconds" : "bytes";
  double total = 0;
  for (const Json& tally : tallies) total += tally.at(measure).get<double>();
  report["kernels"] = Json::array();
  for (size_t i = 0; i < tallies.size(); ++i) {
    Json& row = report["kernels"].emplace_back(tallies[i]);
    row.update({{"operation", choices_[i].facts->name},
                {"exercise", choices_[i].facts->exercise},
                {"mine", choices_[i].is_mine},
                {"status", statuses_.empty() ? Json() : Json(statuses_[i])},
                {"share", total == 0 ? 0 : row.at(measure).get<double>() / total}});
    if (!target_.is_gpu()) row["microseconds"] = nullptr;
  }
}

std::string present_kernels(const Json& report) {
  if (report.contains("rung"))
    return wrap("The kernels are those of " + report["rung"].get<std::string>());
  Table table({"operation", "exercise", "kernel", "calls",
               report["backend"] == "gpu" ? "of the time" : "of the traffic"},
              3);
  size_t mine = 0;
  for (const Json& row : report["kernels"]) {
    mine += row["mine"] == true ? 1 : 0;
    table.add({row["operation"], row["exercise"],
               row["mine"] == true         ? paint(Tone::Good, "yours")
               : row["status"] == "failed" ? "solution: yours fails"
                                           : "solution",
               with_commas(row["calls"]),
               fmt::format("{:.1f}%", 100 * row["share"].get<double>())});
  }
  const size_t count = report["kernels"].size();
  if (mine == count) return table.render() + "Every one of these kernels is yours.\n";
  if (report["next_exercise"].is_null()) return table.render();
  const Exercise next = find_exercise(report["next_exercise"]);
  return table.render() + fmt::format("Yours: {} of {}. Next: {} ({})\n", mine, count, next.id(),
                                      shown(next.file()));
}

}  // namespace lab::capstone
