#include "classroom/handout.hpp"

#include <fmt/format.h>

#include <set>

#include "evaluation/own_headers.hpp"
#include "platform/layout.hpp"
#include "platform/text.hpp"

namespace lab::classroom {
namespace {

void put(const fs::path& file, const std::string& content) {
  fs::create_directories(file.parent_path());
  write_file(file, content);
}

void copy_into(const fs::path& folder, const fs::path& source) {
  if (source.filename() == "__pycache__" || source == layout().root / "emulator/tests") return;
  if (fs::is_directory(source)) {
    for (const auto& entry : fs::directory_iterator(source)) copy_into(folder, entry);
    return;
  }
  const fs::path copy = folder / source.lexically_relative(layout().root);
  put(copy, read_file(source));
  fs::permissions(copy, fs::status(source).permissions() & fs::perms::owner_exec,
                  fs::perm_options::add);
}

// The capstone's kernel files include rungs of other lectures, which may have been left out.
void copy_borrowed(const fs::path& folder, const LectureFolder& lecture) {
  for (const auto& entry : fs::recursive_directory_iterator(lecture.path())) {
    if (entry.path().extension() != ".cu") continue;
    for (const fs::path& file : with_own_headers(entry, lecture.path())) {
      if (!is_within(file, lecture.path())) copy_into(folder, file);
    }
  }
}

// A handout's own hints are marked, so that a handout of it does not lose another.
std::string without_last_hint(const std::string& hints) {
  constexpr std::string_view kMark = "<!-- The last hint is left out. -->\n";
  if (hints.starts_with(kMark)) return hints;
  return std::string(kMark).append(hints, 0, hints.rfind("\n## "));
}

// [text](target) becomes plain text where the target was left out.
void unlink_missing(const fs::path& page) {
  std::string text = read_file(page);
  for (size_t at = 0; (at = text.find("](", at)) != std::string::npos;) {
    const size_t open = text.rfind('[', at), close = text.find(')', at);
    const std::string target = split(text.substr(at + 2, close - at - 2), '#').front();
    // Code holds `](` too, as in a lambda; there the target is nothing that the course has.
    std::error_code ignored;
    const fs::path folder = page.parent_path();
    const bool was_link = contains(target, "/") || target.ends_with(".md");
    if (open == std::string::npos || close == std::string::npos || !was_link ||
        contains(target, "://") || contains(target, " ") || fs::exists(folder / target, ignored)) {
      at += 2;
      continue;
    }
    const size_t start = open > 0 && text[open - 1] == '!' ? open - 1 : open;
    text.replace(start, close + 1 - start, text.substr(open + 1, at - open - 1));
    at = start;
  }
  write_file(page, text);
}

std::string readme_for(const std::vector<LectureFolder>& lectures) {
  std::string table;
  for (const LectureFolder& lecture : lectures) {
    table += fmt::format("| [{}](lectures/{}/README.md) | {} | {} |\n", lecture.id(), lecture.name,
                         lecture.title(), lecture.exercises().size());
  }
  return fmt::format(R"(# Kernel Lab

Learn CUDA, with a GPU or without one. This is an independent companion to the
[GPU MODE lectures](https://github.com/gpu-mode/lectures). It needs Linux or WSL2; the first command
sets everything up.

```sh
./lab demo {0}     # run a lecture's kernels
./lab next        # what to do now
./lab grade {0}    # grade your files in exercises/; so does: ctest -L lecture{0}
./lab hint        # when you are stuck
```

| Lecture | Subject | Exercises |
| --- | --- | --- |
{1}
Edit only the files in `exercises/`, and hand in that folder. [All commands](docs/commands.md),
[how grading works](docs/grading.md), [licence](LICENSE).
)",
                     lectures.front().id(), table);
}

}  // namespace

std::vector<LectureFolder> lectures_named(const std::vector<std::string>& names) {
  if (names.empty()) return all_lectures();
  std::set<std::string> folders;
  for (const std::string& name : names) folders.insert(find_lecture(name).name);
  std::vector<LectureFolder> lectures = all_lectures();
  std::erase_if(lectures, [&](const auto& lecture) { return !folders.contains(lecture.name); });
  return lectures;
}

void export_course(const std::vector<LectureFolder>& lectures, const fs::path& folder) {
  const fs::path& root = layout().root;
  for (const std::string& name : split_lines(read_file(root / "cmake/shipped.txt"))) {
    if (!name.starts_with('#')) copy_into(folder, root / name);
  }
  for (const char* name : {"lectures/CMakeLists.txt", "lectures/.clang-tidy", "lectures/path.txt",
                           "lectures/practice.txt", "tests/CMakeLists.txt"})
    copy_into(folder, root / name);
  for (const LectureFolder& lecture : lectures) {
    copy_into(folder, lecture.path());
    copy_borrowed(folder, lecture);
    for (const Exercise& exercise : lecture.exercises()) {
      copy_into(folder, exercise.rubric());
      copy_into(folder, exercise.stub());
      put(folder / exercise.hints().lexically_relative(root),
          without_last_hint(read_file(exercise.hints())));
      put(folder / exercise.file().lexically_relative(layout().workspace),
          read_file(exercise.stub()));
      // Headers that the lecture's rubrics share.
      for (const fs::path& file : list_folder(exercise.rubric().parent_path().parent_path())) {
        if (file.extension() == ".hpp") copy_into(folder, file);
      }
    }
  }
  write_file(folder / "README.md", readme_for(lectures));
  std::vector<fs::path> pages;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".md") pages.push_back(entry);
  }
  for (const fs::path& page : pages) unlink_missing(page);
}

}  // namespace lab::classroom
