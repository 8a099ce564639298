// usage: course_check stubs|mutants|rewrites|lesson|on-card|on-card-large LECTURE
//        course_check sample SEED | docs | vocabulary | arrows [TREE] | tables [FILE.md]
#include <fmt/format.h>

#include "course/checks.hpp"
#include "grading/grader.hpp"
#include "platform/errors.hpp"
#include "platform/layout.hpp"
#include "platform/parallel.hpp"

namespace lab::checks {
namespace {

std::vector<fs::path> manual() {
  std::vector<fs::path> pages = pages_in(layout().root / "docs");
  pages.push_back(layout().root / "README.md");
  return pages;
}

Complaints run_check(const std::string& what, const std::string& subject) {
  Complaints all;
  const auto add = [&](const Complaints& more) { all.insert(all.end(), more.begin(), more.end()); };
  if (what == "lesson") return check_lesson(find_lecture(subject));
  if (what == "vocabulary") return check_vocabulary();
  if (what == "arrows") return check_arrows(subject.empty() ? layout().root : fs::path(subject));
  if (what == "on-card" || what == "on-card-large")
    return check_on_card(find_lecture(subject), what == "on-card-large");
  if (what == "tables" && !subject.empty()) return write_tables(subject);
  if (what == "docs" || what == "tables") {
    for (const fs::path& page : manual())
      add(what == "docs" ? check_document(page) : write_tables(page));
    if (what == "docs") return all;
    for (const LectureFolder& lecture : all_lectures()) {
      for (const fs::path& page : pages_in(lecture.path())) add(write_tables(page));
    }
    return all;
  }
  if (what != "stubs" && what != "mutants" && what != "rewrites" && what != "sample")
    throw UsageError("no such check: " + what);
  const std::vector<Exercise> exercises = find_exercises(what == "sample" ? "" : subject);
  build_rubrics(exercises);
  if (what == "sample") {  // one mutant each, so it is the exercises that run side by side
    std::vector<Complaints> found(exercises.size());
    parallel_for(found.size(),
                 [&](size_t i) { found[i] = check_mutants(exercises[i], std::stoull(subject)); });
    for (const Complaints& more : found) add(more);
    return all;
  }
  for (const Exercise& exercise : exercises) {
    if (what == "stubs") add(check_stub(exercise));
    if (what == "mutants") add(check_mutants(exercise, std::nullopt));
    if (what == "rewrites") add(check_rewrites(exercise));
  }
  return all;
}

}  // namespace
}  // namespace lab::checks

int main(int argc, char** argv) {
  return lab::guarded_main([&] {
    const auto complaints =
        lab::checks::run_check(argc > 1 ? argv[1] : "", argc > 2 ? argv[2] : "");
    for (const std::string& complaint : complaints) fmt::print("FAILED: {}\n", complaint);
    return complaints.empty() ? lab::kExitFine : lab::kExitCodeAtFault;
  });
}
