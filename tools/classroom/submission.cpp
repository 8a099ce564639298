#include "classroom/submission.hpp"

#include <algorithm>
#include <tuple>

#include "platform/errors.hpp"
#include "report/text.hpp"

namespace lab::classroom {
namespace {

constexpr uintmax_t kLargestAnswer = 1 << 20;
constexpr int kDeepest = 32;

void append_utf8(std::string& text, uint32_t point) {
  const int more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  text += char((more == 0 ? 0 : 0xff80 >> more) | point >> 6 * more);
  for (int i = more; i-- > 0;) text += char(0x80 | (point >> 6 * i & 0x3f));
}

// UTF-16 shows by its byte-order mark, or by the zero half of its first character.
std::string as_utf8(const std::string& bytes) {
  if (bytes.size() < 2 || bytes.size() % 2 != 0) return bytes;
  const bool big = bytes.starts_with("\xfe\xff") || bytes[0] == 0;
  if (!big && !bytes.starts_with("\xff\xfe") && bytes[1] != 0) return bytes;
  const auto unit = [&](size_t at) {
    return uint32_t(uint8_t(bytes[at + (big ? 0 : 1)]) << 8 | uint8_t(bytes[at + (big ? 1 : 0)]));
  };
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 2) {
    uint32_t point = unit(at);
    if (point >> 10 == 0x36 && at + 2 < bytes.size()) {
      at += 2;
      point = 0x10000 + ((point & 0x3ff) << 10 | (unit(at) & 0x3ff));
    }
    append_utf8(text, point);
  }
  return text;
}

// Whoever hands in their whole checkout hands in our files too, and those are not their answers.
bool is_passed_over(const fs::path& folder) {
  const std::string name = folder.filename();
  std::error_code ignored;
  if (name == "__MACOSX" || fs::exists(folder / "CMakeCache.txt", ignored)) return true;
  return (name == "solutions" || name == "lectures" || name == "tests" || name == "common") &&
         fs::is_directory(folder.parent_path() / "exercises", ignored);
}

void collect_files(const fs::path& folder, int depth, std::vector<fs::path>& files) {
  for (const fs::path& entry : list_folder(folder)) {
    std::error_code ignored;
    if (!fs::is_directory(fs::symlink_status(entry, ignored))) {
      files.push_back(entry);
    } else if (depth < kDeepest && !is_passed_over(entry)) {
      collect_files(entry, depth + 1, files);
    }
  }
}

Answer read_answer(const fs::path& submission, const fs::path& file) {
  Answer answer{"", file.lexically_relative(submission), ""};
  std::error_code ignored;
  if (!fs::is_regular_file(fs::symlink_status(file, ignored))) {
    answer.trouble = "it is a link or a device, not a file";
  } else if (fs::file_size(file, ignored) > kLargestAnswer) {
    answer.trouble = "it is larger than " + format_bytes(kLargestAnswer);
  } else {
    try {
      answer.source = as_utf8(read_file(file));
      if (answer.source.empty()) answer.trouble = "it is empty";
    } catch (const UsageError&) {
      answer.trouble = "it cannot be read";
    }
  }
  return answer;
}

}  // namespace

std::vector<Answer> read_answers(const fs::path& submission,
                                 const std::vector<Exercise>& exercises) {
  std::vector<fs::path> files;
  collect_files(submission, 0, files);
  std::vector<Answer> answers;
  for (const Exercise& exercise : exercises) {
    std::vector<Answer> found;
    for (const fs::path& file : files) {
      if (lowered(file.filename()) == lowered(exercise.name) + ".cu")
        found.push_back(read_answer(submission, file));
    }
    // Of several: one that was worked on, then one where it belongs, then the least buried.
    const std::string stub = read_file(exercise.stub());
    const auto demerit = [&](const Answer& one) {
      return std::tuple(one.source.empty(), same_source(one.source, stub),
                        !contains(lowered(one.path), "exercises/" + exercise.lecture),
                        std::count(one.path.begin(), one.path.end(), '/'));
    };
    const auto best =
        std::min_element(found.begin(), found.end(),
                         [&](const auto& a, const auto& b) { return demerit(a) < demerit(b); });
    answers.push_back(found.empty() ? Answer{"", "", "no " + exercise.name + ".cu was handed in"}
                                    : *best);
  }
  return answers;
}

}  // namespace lab::classroom
