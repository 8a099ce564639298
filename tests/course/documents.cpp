#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "course/checks.hpp"
#include "platform/layout.hpp"
#include "platform/process.hpp"
#include "platform/text.hpp"

namespace lab::checks {
namespace {

std::vector<std::string> link_targets(const std::string& line) {
  std::vector<std::string> targets;
  for (size_t at = line.find("]("); at != std::string::npos; at = line.find("](", at + 2)) {
    const std::string target = line.substr(at + 2, line.find_first_of(")#", at) - at - 2);
    const bool in_code = std::count(line.begin(), line.begin() + ptrdiff_t(at), '`') % 2 != 0;
    if (!in_code && !contains(target, "://")) targets.push_back(target);
  }
  return targets;
}

// The excerpt's lines must follow each other in the source, but for gaps marked `...`.
// Indentation and blank lines do not count.
bool quotes(const std::vector<std::string>& excerpt, const std::string& source) {
  const auto squeeze = [](const std::vector<std::string>& lines) {
    std::string text = "\n";
    for (const std::string& line : lines) {
      if (!trim(line).empty()) text.append(trim(line)).append("\n");
    }
    return text;
  };
  const std::string haystack = squeeze(split_lines(source));
  size_t at = 0;
  std::vector<std::string> run;
  for (size_t i = 0; i <= excerpt.size(); ++i) {
    if (i < excerpt.size() && trim(excerpt[i]) != "...") {
      run.push_back(excerpt[i]);
      continue;
    }
    const std::string needle = squeeze(std::exchange(run, {}));
    at = haystack.find(needle, at);
    if (at == std::string::npos) return false;
    at += needle.size() - 1;
  }
  return true;
}

// A lecture has a talk to credit, unless the README's table says that it has no recording.
bool has_talk(const LectureFolder& lecture, const std::string& readme) {
  const std::vector<std::string> rows = split_lines(readme);
  return std::none_of(rows.begin(), rows.end(), [&](const std::string& row) {
    return contains(row, lecture.name + "/README.md) |") && row.ends_with("| None |");
  });
}

}  // namespace

std::vector<fs::path> pages_in(const fs::path& folder) {
  std::vector<fs::path> pages = list_folder(folder);
  std::erase_if(pages, [](const fs::path& file) { return file.extension() != ".md"; });
  return pages;
}

Complaints check_document(const fs::path& document, const std::string& demo) {
  Complaints complaints;
  const std::vector<std::string> lines = split_lines(read_file(document));
  const fs::path folder = document.parent_path();
  const bool is_lesson = !demo.empty();
  for (size_t i = 0; i < lines.size(); ++i) {
    const auto complain = [&, number = i + 1](const std::string& text) {
      complaints.push_back(fmt::format("{}:{}: {}", shown(document), number, text));
    };
    if (!lines[i].starts_with("```")) {
      for (const std::string& target : link_targets(lines[i])) {
        if (!fs::exists(folder / target)) complain("the link to " + target + " is dead");
      }
      continue;
    }
    const std::string language = lines[i].substr(3);
    const std::vector<std::string> marker = split_words(i > 0 ? lines[i - 1] : "");
    std::vector<std::string> excerpt;
    while (++i < lines.size() && lines[i] != "```") excerpt.push_back(lines[i]);
    if (marker.size() == 4 && marker[1] == "from:") {
      const std::string& from = marker[2];
      const bool is_demo = from == "demo";
      if ((!is_demo && !fs::exists(folder / from)) ||
          !quotes(excerpt, is_demo ? demo : read_file(folder / from))) {
        complain("this excerpt is no longer in " + from);
      }
    } else if (is_lesson && language != "sh") {
      complain("this block names no source: put <!-- from: FILE --> above it");
    }
  }
  return complaints;
}

Complaints check_lesson(const LectureFolder& lecture) {
  const Outcome demo =
      run_captured({{layout().root / "lab", "demo", lecture.id(), "--backend", "cpu"}});
  if (!demo.ok()) return {fmt::format("the demo {}:\n{}", demo.describe(), demo.output)};
  Complaints complaints;
  std::string pages;
  for (const fs::path& page : pages_in(lecture.path())) {
    append(complaints, check_document(page, demo.output));
    pages += read_file(page);
  }
  for (const std::string& line : split_lines(demo.output)) {
    if (display_width(line) > kScreenWidth)
      complaints.push_back("the demo is wider than the screen: " + line);
  }

  const std::string lesson = read_file(lecture.path() / "README.md");
  const std::string readme = read_file(layout().root / "README.md");
  std::vector<std::string> wanted;
  if (has_talk(lecture, readme)) wanted = {"youtu", "independent companion"};
  for (const Exercise& exercise : lecture.exercises()) {
    wanted.push_back(fmt::format("exercises/{}/{}.cu)", lecture.name, exercise.name));
  }
  const std::vector<LectureFolder> path = all_lectures();
  for (size_t i = 0; i + 1 < path.size(); ++i) {
    if (path[i].name != lecture.name) continue;
    if (!contains(lesson.substr(std::min(lesson.rfind("\nNext: "), lesson.size())),
                  path[i + 1].name))
      complaints.push_back("the lesson's `Next:` should lead to " + path[i + 1].name);
    if (readme.find(lecture.name + "/README.md) |") >
        readme.find(path[i + 1].name + "/README.md) |"))
      complaints.push_back("the README's table should have " + path[i + 1].name + " after " +
                           lecture.name);
  }
  for (const fs::path& folder : list_folder(lecture.path())) {
    for (const fs::path& file : list_folder(folder)) {
      if (file.extension() != ".cu") continue;
      wanted.push_back(file.lexically_relative(lecture.path()).string() + ")");
      for (const std::string& line : split_lines(read_file(file))) {
        if (contains(line, "lab: needs") && !line.starts_with("// lab: needs"))
          complaints.push_back(shown(file) + ": `lab: needs` counts only at the start of a line");
      }
    }
  }
  for (const std::string& text : wanted) {
    if (!contains(pages, text))
      complaints.push_back(fmt::format("the lesson of {} lacks `{}`", lecture.name, text));
  }
  return complaints;
}

}  // namespace lab::checks
