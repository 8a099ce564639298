#include "gpt2/files/hub.hpp"

#include <algorithm>

#include "gpt2/files/transfer.hpp"
#include "platform/errors.hpp"
#include "platform/process.hpp"
#include "platform/terminal.hpp"

namespace lab::capstone {
namespace {

// In place of a commit, for a mirror that names none.
constexpr const char* kUnversioned = "unversioned";

fs::path hub_cache() {
  if (const auto folder = environment("HF_HUB_CACHE")) return *folder;
  if (const auto folder = environment("HF_HOME")) return fs::path(*folder) / "hub";
  return fs::path(
             environment("XDG_CACHE_HOME").value_or(environment("HOME").value_or("") + "/.cache")) /
         "huggingface/hub";
}

std::string hub_address() {
  const std::string address = environment("HF_ENDPOINT").value_or("https://huggingface.co");
  return address.substr(0, address.find_last_not_of('/') + 1);
}

bool is_hub_name(const std::string& name) {
  const auto suits = [](const std::string& part) {
    return !part.empty() && std::isalnum(uint8_t(part[0])) != 0 &&
           std::all_of(part.begin(), part.end(), [](unsigned char c) {
             return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
           });
  };
  const Words parts = split(name, '/');
  return !name.empty() && !name.ends_with('/') && parts.size() <= 2 &&
         std::all_of(parts.begin(), parts.end(), suits);
}

bool is_offline() {
  const std::string value = lowered(environment("HF_HUB_OFFLINE").value_or(""));
  return value == "1" || value == "true" || value == "yes" || value == "on";
}

}  // namespace

ModelFiles::ModelFiles(std::string name) : name_(std::move(name)) {
  std::error_code ignored;
  if (fs::is_directory(name_, ignored)) return;
  if (fs::exists(name_, ignored))
    throw UsageError(name_ + " is a file. --model takes the folder that holds a model's files.");
  if (!is_hub_name(name_)) throw UsageError("there is no folder `" + name_ + "`");
  cached_ = hub_cache() / ("models--" + join(split(name_, '/'), "--"));
}

std::optional<fs::path> ModelFiles::at_hand(const std::string& file) const {
  fs::path folder = name_;
  if (!cached_.empty()) {
    const fs::path main = cached_ / "refs/main";
    folder = cached_ / "snapshots" / (fs::exists(main) ? trim(read_file(main)) : kUnversioned);
  }
  return fs::exists(folder / file) ? std::optional(folder / file) : std::nullopt;
}

std::optional<fs::path> ModelFiles::find(const std::string& file) const {
  if (auto path = at_hand(file); path || cached_.empty()) return path;
  if (is_offline())
    throw UsageError(
        fmt::format("{} of {} is not in the cache, and HF_HUB_OFFLINE is set", file, name_));
  const auto remote = ask_about(fmt::format("{}/{}/resolve/main/{}", hub_address(), name_, file));
  if (!remote) return std::nullopt;

  const std::string blob = remote->digest.empty() ? file : remote->digest;
  const fs::path link =
      cached_ / "snapshots" / (remote->commit.empty() ? kUnversioned : remote->commit) / file;
  const fs::path lock = hub_cache() / ".locks" / cached_.filename() / (blob + ".lock");
  for (const fs::path& path : {lock, link, cached_ / "blobs" / blob, cached_ / "refs/main"})
    fs::create_directories(path.parent_path());
  const FileLock alone(lock);
  download(*remote, cached_ / "blobs" / blob, file + " of " + name_);
  fs::remove(link);
  fs::create_symlink(fs::path("../../blobs") / blob, link);
  if (!remote->commit.empty()) write_file(cached_ / "refs/main", remote->commit);
  return link;
}

fs::path ModelFiles::get(const std::string& file, const std::string& advice) const {
  if (const auto path = find(file)) return *path;
  throw UsageError(cached_.empty()
                       ? fmt::format("{} has no {}. {}", name_, file, advice)
                       : fmt::format("there is no folder `{0}`, and {1} offers no {2} of a model "
                                     "`{0}`. {3}",
                                     name_, hub_address(), file, advice));
}

}  // namespace lab::capstone
