// Which folder may include which. docs/architecture.md draws the same picture.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "course/checks.hpp"
#include "platform/layout.hpp"
#include "platform/text.hpp"

namespace lab::checks {
namespace {

// What each part may include besides itself.
const std::map<std::string, std::set<std::string>> kBelow{
    {"platform", {}},
    {"emulator", {"platform"}},
    {"common", {"platform"}},
    {"harness", {"common", "emulator", "platform"}},
    {"tools", {"harness", "common", "emulator", "platform"}},
    {"lectures", {"harness", "common", "emulator", "platform"}},
    {"exercises", {"common"}},
    {"solutions", {"common"}},
};

using Graph = std::map<fs::path, std::set<fs::path>>;  // folders, and those that each includes

std::string part_of(const fs::path& path, int depth = 0) {
  return std::next(path.begin(), depth)->string();
}

bool is_device_code(const fs::path& file) {
  return file.extension() == ".cu" || file.extension() == ".cuh";
}

// The project's own headers that `file` includes. All paths are relative to `root`.
std::vector<fs::path> includes_of(const fs::path& root, const fs::path& file) {
  std::vector<fs::path> roots{file.parent_path(), "", "common", "harness", "tools"};
  // Elsewhere <cuda_runtime.h> is CUDA's, whoever supplies it.
  if (part_of(file) == "emulator") roots.emplace_back("emulator/include");
  std::vector<fs::path> found;
  for (const std::string& line : split_lines(read_file(root / file))) {
    const Words words = split_words(line);
    if (words.size() < 2 || words[0] != "#include") continue;
    for (const fs::path& folder : roots) {
      const fs::path header = (folder / words[1].substr(1, words[1].size() - 2)).lexically_normal();
      if (!fs::is_regular_file(root / header) || header == file) continue;
      found.push_back(header);
      break;
    }
  }
  return found;
}

std::string objection_to(const fs::path& file, const fs::path& header) {
  const std::string from = part_of(file), to = part_of(header);
  if (from == "lectures" && to == from && part_of(file, 1) != part_of(header, 1))
    return part_of(file, 1) == "49_capstone" ? "" : "no lecture but the capstone includes another";
  if (from == to) return "";
  if (!kBelow.at(from).contains(to)) return to + "/ is not below " + from + "/";
  return is_device_code(file) && to != "common" ? "a kernel file includes only common/" : "";
}

bool leads_to(const Graph& graph, const fs::path& from, const fs::path& to,
              std::set<fs::path>& seen) {
  if (from == to) return true;
  if (!seen.insert(from).second || !graph.contains(from)) return false;
  return std::any_of(graph.at(from).begin(), graph.at(from).end(),
                     [&](const fs::path& next) { return leads_to(graph, next, to, seen); });
}

}  // namespace

Complaints check_arrows(const fs::path& root) {
  const std::set<fs::path> kinds{".cpp", ".cc", ".hpp", ".h", ".cu", ".cuh"};
  Complaints complaints;
  Graph graph;
  for (const auto& part : kBelow) {
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator(root / part.first, absent)) {
      const fs::path file = entry.path().lexically_relative(root);
      if (!kinds.contains(file.extension())) continue;
      for (const fs::path& header : includes_of(root, file)) {
        if (const std::string why = objection_to(file, header); !why.empty())
          complaints.push_back(
              fmt::format("{} includes {}, but {}", file.string(), header.string(), why));
        if (header.parent_path() != file.parent_path())
          graph[file.parent_path()].insert(header.parent_path());
      }
    }
  }
  if (graph.empty()) complaints.emplace_back("no file includes another, so nothing was checked");
  for (const auto& [folder, included] : graph) {
    for (const fs::path& other : included) {
      if (std::set<fs::path> seen; leads_to(graph, other, folder, seen))
        complaints.push_back(
            fmt::format("{} includes {}, which leads back to it", folder.string(), other.string()));
    }
  }
  return complaints;
}

}  // namespace lab::checks
