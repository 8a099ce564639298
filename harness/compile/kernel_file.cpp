#include "compile/kernel_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "emulator/runtime/card.hpp"
#include "emulator/toolchain/sources.hpp"
#include "emulator/toolchain/vendor_headers.hpp"
#include "platform/errors.hpp"
#include "platform/layout.hpp"
#include "platform/text.hpp"

namespace lab {
namespace {

constexpr std::array kLibraries{"cub",   "cublas", "cublasLt", "cusparse", "curand",
                                "cufft", "nvrtc",  "cuda",     "nccl",     "mpi"};
constexpr int kMostDevices = 8;

template <class Integer>
bool parse_integer(std::string_view text, Integer& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

bool add_need(Needs& needs, const std::vector<std::string>& words) {
  if (words.size() == 3 && words[1] == "<=") {
    return parse_integer(words[2],
                         needs.size_limits.emplace_back(Needs::SizeLimit{words[0], 0}).most);
  }
  if (words.size() == 3 && words[1] == "KB" && words[2] == "shared") {
    uint16_t kilobytes = 0;
    if (!parse_integer(words[0], kilobytes)) return false;
    needs.shared_bytes = size_t{kilobytes} * 1024;
    return true;
  }
  if (words.size() == 2 && words[1] == "devices") {
    return parse_integer(words[0], needs.devices) && needs.devices >= 1 &&
           needs.devices <= kMostDevices;
  }
  if (words.size() != 1) return false;
  const std::string& word = words[0];
  if (word.starts_with("sm_")) {
    needs.exact_capability = word.ends_with('a');
    return parse_integer(word.substr(3, word.size() - (needs.exact_capability ? 4 : 3)),
                         needs.capability);
  }
  if (word == "host") return needs.host = true;
  needs.libraries.push_back(word);
  return std::find(kLibraries.begin(), kLibraries.end(), word) != kLibraries.end();
}

std::vector<std::string> comment_lines(std::string_view source) {
  std::vector<std::string> comments;
  for (const std::string& line : split_lines(source)) {
    if (trim(line).starts_with("//")) comments.emplace_back(trim(trim(line).substr(2)));
  }
  return comments;
}

}  // namespace

bool Needs::runs_on(int card_capability) const {
  return exact_capability ? card_capability == capability : card_capability >= capability;
}

bool Needs::wants_hopper() const {
  constexpr emu::card::Model kOlder = emu::card::kAmpere;
  return !runs_on(kOlder.capability) || shared_bytes > kOlder.shared_per_block_opt_in;
}

std::string Needs::beyond_emulator() const {
  for (const std::string& library : libraries) {
    // Of the driver it has the tensor maps, and refuses the rest by name.
    const bool is_emulated =
        library == "cuda" || (may_call_vendor && emu::is_ready_made(library + "/"));
    if (!is_emulated) return fmt::format("needs {}, on a GPU", library);
  }
  const emu::card::Model card = wants_hopper() ? emu::card::kHopper : emu::card::kAmpere;
  if (!runs_on(card.capability))
    return fmt::format("needs an sm_{}{} GPU", capability, exact_capability ? "a" : "");
  if (shared_bytes <= card.shared_per_block_opt_in) return "";
  return fmt::format("needs a GPU with {} KB of shared memory", shared_bytes / 1024);
}

KernelFile::KernelFile(const fs::path& file, const std::vector<std::string>& includes)
    : path((fs::current_path() / file).lexically_normal()), source(read_text(file)) {
  // A compiler reads the bytes, where only UTF-16 and what is not text have zeros.
  if (constexpr std::string_view kZero("\0", 1); contains(read_file(file), kZero)) {
    throw BadKernelFile(shown(path) + (contains(source, kZero)
                                           ? " is not a text file; is it saved as UTF-8?"
                                           : " is saved as UTF-16; save it as UTF-8"));
  }
  if (path.string().find_first_of("\"\n\\") != std::string::npos) {
    throw BadKernelFile(shown(path) + " has a quote, a backslash or a line break in its path");
  }
  for (const std::string& folder : includes)
    include_folders.push_back(fs::absolute(folder).lexically_normal());
  needs.may_call_vendor = is_within(path, layout().root / "lectures");
  if (contains(source, "#include <mma.h>")) needs.capability = 70;  // WMMA, unless it asks for more
  constexpr std::string_view kMarker = "lab: needs ";
  for (const std::string& comment : comment_lines(source)) {
    if (!comment.starts_with(kMarker)) continue;
    for (const std::string& need : split(comment.substr(kMarker.size()), ',')) {
      if (add_need(needs, split_words(need))) continue;
      throw BadKernelFile(
          fmt::format("{}: `lab: needs {}` is not understood; it takes the likes of sm_80, cublas, "
                      "n <= 2048, 96 KB shared, 4 devices",
                      shown(path), trim(need)));
    }
  }
}

void KernelFile::choose_card(const std::string& name) {
  const bool is_hopper = name == "sm_90" || name == "sm_90a";
  if (!is_hopper && name != "sm_80")
    throw UsageError("the emulator's cards are sm_80 and sm_90a, not " + name);
  if (is_hopper ? !needs.runs_on(emu::card::kHopper.capability) : needs.wants_hopper())
    throw UsageError(fmt::format("{} says that it needs another card than {}", shown(path), name));
  add_need(needs, {name});
}

std::vector<fs::path> KernelFile::header_folders() const {
  std::vector<fs::path> folders{layout().root / "common"};
  folders.insert(folders.end(), include_folders.begin(), include_folders.end());
  return folders;
}

KernelFile KernelFile::answer(const fs::path& file) {
  KernelFile answer(file);
  answer.is_answer = true;
  return answer;
}

std::string KernelFile::identity() const {
  std::string text = path.string() + (needs.wants_hopper() ? " for Hopper\n" : "\n");
  for (const fs::path& folder : header_folders()) text += folder.string() + "\n";
  for (const fs::path& file : companions) text += "with " + file.string() + "\n";
  return text + definition_lines(definitions) + source;
}

std::vector<KernelFile> KernelFile::cuda_files() const {
  std::vector<fs::path> paths{path};
  paths.insert(paths.end(), companions.begin(), companions.end());
  std::vector<KernelFile> files;
  for (const fs::path& other : paths) {
    if (language_of(other) != Language::Cuda) continue;
    files.emplace_back(other).include_folders = include_folders;
    files.back().definitions = definitions;
    files.back().needs = needs;
  }
  return files;
}

std::string KernelFile::title() const {
  const std::vector<std::string> comments = comment_lines(source);
  return comments.empty() ? "" : comments.front();
}

}  // namespace lab
