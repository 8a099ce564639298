#include "compile/inputs.hpp"

#include <fmt/format.h>

#include <utility>

#include "analysis/symbols.hpp"
#include "platform/layout.hpp"
#include "report/text.hpp"

namespace lab {

std::vector<fs::path> read_dependencies(const fs::path& makefile) {
  const std::string text = read_file(makefile);
  std::vector<fs::path> files;
  std::string name;
  for (size_t i = text.find(": ") + 1; i <= text.size(); ++i) {
    const char next = i + 1 < text.size() ? text[i + 1] : '\0';
    if ((text[i] == '\\' && (next == ' ' || next == '#')) || (text[i] == '$' && next == '$')) {
      name += text[++i];
    } else if (i < text.size() && !contains(" \t\n\\", text.substr(i, 1))) {
      name += text[i];
    } else if (!name.empty()) {
      files.push_back(fs::absolute(std::exchange(name, "")).lexically_normal());
    }
  }
  return files;
}

std::string list_inputs(const fs::path& makefile) {
  const std::string common = layout().root / "common";
  std::string list;
  for (const fs::path& file : read_dependencies(makefile)) {
    if (!is_users_file(file) && !file.string().starts_with(common)) continue;
    if (!fs::exists(file)) continue;  // nvcc also lists the names in #line directives
    list += fmt::format("{} {}\n", fingerprint(read_file(file)), file.string());
  }
  return list;
}

bool is_current(const fs::path& inputs) {
  if (!fs::exists(inputs)) return false;
  for (const std::string& line : split_lines(read_file(inputs))) {
    const size_t blank = line.find(' ');
    const fs::path file = line.substr(blank + 1);
    if (!fs::exists(file) || fingerprint(read_file(file)) != line.substr(0, blank)) return false;
  }
  return true;
}

}  // namespace lab
