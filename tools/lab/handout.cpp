// `handout` and `gradescope`: the course packed for students, and for an autograder.
#include "classroom/handout.hpp"

#include <fmt/format.h>

#include "classroom/marker.hpp"
#include "lab/commands.hpp"
#include "platform/errors.hpp"
#include "platform/layout.hpp"
#include "platform/process.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace lab {
namespace {

// One commit, so that students can see what they changed.
void start_repository(const fs::path& folder) {
  const Outcome outcome = run_captured({{"sh", "-c", R"(unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
cd "$0" && git init -q && git symbolic-ref HEAD refs/heads/main && git add -A &&
git -c user.name='Kernel Lab' -c user.email= -c commit.gpgsign=false commit -q -m 'Start the course')",
                                         folder}});
  if (!outcome.ok()) note("It works, but is no git repository: " + shorten(outcome.output, 200));
}

}  // namespace

int handout_command(const Request& request) {
  const fs::path folder =
      fs::weakly_canonical(fs::absolute(request.subject.empty() ? "kernel-lab" : request.subject));
  const std::vector<LectureFolder> lectures = classroom::lectures_named(request.lectures);
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw UsageError(shown(folder) +
                     " exists and is not empty, so it is left alone; name a new folder");
  // Made elsewhere first, since the folder may lie inside one that is being copied.
  const TemporaryFolder draft;
  classroom::export_course(lectures, draft.path());
  require_writable(folder / "README.md");
  fs::copy(draft.path(), folder, fs::copy_options::recursive);
  start_repository(folder);
  fmt::print("Wrote {} lecture{} to {}\nStart there with: {} next\n", lectures.size(),
             lectures.size() == 1 ? "" : "s", shown(folder), layout().installed ? "lab" : "./lab");
  return kExitFine;
}

int gradescope_command(const Request& request) {
  const fs::path archive =
      fs::absolute(request.subject.empty() ? "autograder.zip" : request.subject);
  if (fs::exists(archive)) throw UsageError(shown(archive) + " exists; delete it or name another");
  const std::vector<LectureFolder> lectures = classroom::lectures_named(request.lectures);
  require_writable(archive);

  const TemporaryFolder draft;
  classroom::export_course(lectures, draft / "course");
  std::string options = fmt::format("--seed {}", request.seed.value_or(1));
  if (!request.private_folder.empty()) {
    options += " --private private";
    for (const Exercise& exercise : classroom::private_exercises(request.private_folder)) {
      if (!fs::exists(draft / "course/lectures" / exercise.lecture)) continue;
      const fs::path copy = draft / "private" / exercise.lecture / exercise.name;
      fs::create_directories(copy);
      for (const fs::path& file : list_folder(exercise.folder)) {
        // Not a solution that is kept beside them.
        if (file == exercise.rubric() || file.extension() == ".hpp") fs::copy(file, copy);
      }
      fs::copy(exercise.stub(), copy / "stub.cu");
    }
    if (!fs::exists(draft / "private"))
      throw UsageError(request.private_folder + " holds no exercise of those lectures");
  }
  write_file(draft / "class-options", options + "\n");
  for (const char* script : {"setup.sh", "run_autograder"}) {
    fs::copy(layout().root / "tools/classroom/gradescope" / script, draft / script);
    fs::permissions(draft / script,
                    fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  }

  std::vector<std::string> words{layout().cmake, "-E",  "chdir", draft.path(), layout().cmake,
                                 "-E",           "tar", "cf",    archive,      "--format=zip"};
  for (const fs::path& entry : list_folder(draft.path())) words.push_back(entry.filename());
  if (const Outcome outcome = run_captured({words}); !outcome.ok())
    throw UsageError("CMake, which writes the zip, " + outcome.describe() + ":\n" + outcome.output);
  fmt::print("Wrote {}. Upload it under Configure Autograder.\n", shown(archive));
  return kExitFine;
}

}  // namespace lab
