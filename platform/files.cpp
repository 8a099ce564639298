#include "platform/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <memory>

#include "platform/cleanup.hpp"
#include "platform/errors.hpp"

namespace lab {
namespace {

[[noreturn]] void fail(std::string_view action, const fs::path& path, int error = errno) {
  throw UsageError(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(error)));
}

fs::path temporary_beside(const fs::path& path) {
  static std::atomic<int> count = 0;
  return path.parent_path() / fmt::format(".lab-{}-{}.tmp", getpid(), count++);
}

// /dev/stdout or a pipe is written in place: renaming over it would replace it.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

void write_directly(const fs::path& path, const fs::path& shown, std::string_view content) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) fail("write", shown);
  const bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  if (std::fclose(file) == 0 && written) return;
  const int error = errno;
  if (path != shown) unlink(path.c_str());
  fail("write", shown, error);
}

}  // namespace

std::string read_file(const fs::path& path) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (!file) fail("read", path);
  std::string content;
  std::array<char, 1 << 16> chunk;
  while (const size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
    content.append(chunk.data(), count);
  }
  if (std::ferror(file.get()) != 0) fail("read", path);
  return content;
}

std::string read_text(const fs::path& path) {
  std::string bytes = read_file(path);
  // UTF-16 starts with a zero byte, or with a mark that iconv reads. It would leave UTF-8's in
  // place.
  const std::string start = bytes.substr(0, 2);
  if (start.find('\0') == std::string::npos && start != "\xff\xfe" && start != "\xfe\xff")
    return bytes.erase(0, bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
  std::string text(2 * bytes.size(), '\0');
  char *from = bytes.data(), *to = text.data();
  size_t left = bytes.size(), room = text.size();
  iconv_t converter = iconv_open("UTF-8", bytes.front() == '\0' ? "UTF-16BE" : "UTF-16");
  if (converter == reinterpret_cast<iconv_t>(-1)) fail("convert", path);
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  return left == 0 ? text.erase(text.size() - room) : bytes;
}

void write_file(const fs::path& path, std::string_view content) {
  if (is_stream(path)) return write_directly(path, path, content);
  std::error_code error;
  const fs::path target = fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : path;
  const fs::path temporary = temporary_beside(target);
  const Uninterrupted whole;
  write_directly(temporary, path, content);
  if (struct stat old{}; stat(target.c_str(), &old) == 0) {
    // Only root may give a file away; for anyone else the group is the most that can be kept.
    if (chown(temporary.c_str(), geteuid() == 0 ? old.st_uid : uid_t(-1), old.st_gid) != 0)
      old.st_mode &= ~S_IRWXG | old.st_mode << 3;  // another group gets only what everyone has
    chmod(temporary.c_str(), old.st_mode & 07777);
  }
  fs::rename(temporary, target, error);
  if (!error) return;
  unlink(temporary.c_str());
  fail("write", path, error.value());
}

void require_writable(const fs::path& path) {
  std::error_code error;
  if (fs::is_directory(path, error)) fail("write", path, EISDIR);
  if (fs::exists(path, error) && access(path.c_str(), W_OK) != 0) fail("write", path);
  if (is_stream(path)) return;
  if (path.has_parent_path()) {
    fs::create_directories(path.parent_path(), error);
    if (error) fail("make the folder", path.parent_path(), error.value());
  }
  const fs::path trial = temporary_beside(path);
  const Uninterrupted whole;
  write_directly(trial, path, "");
  unlink(trial.c_str());
}

void require_own_kind(const fs::path& path, const std::string& kind,
                      const std::function<bool(const std::string& content)>& is_of_kind) {
  constexpr uintmax_t kLargestOfOurs = uintmax_t{1} << 30;
  require_writable(path);
  std::error_code not_a_file;
  const uintmax_t size = fs::file_size(path, not_a_file);
  if (not_a_file || size == 0 || (size <= kLargestOfOurs && is_of_kind(read_file(path)))) return;
  throw UsageError(fmt::format(
      "{} is not {}, so it is left alone. Name another file for the output.", path.string(), kind));
}

fs::path keep_copy(const fs::path& file) {
  // copy_file refuses to overwrite, so even two callers at once cannot lose a version.
  for (int number = 1;; ++number) {
    fs::path copy = fmt::format("{}.saved-{}", file.string(), number);
    std::error_code error;
    if (fs::copy_file(file, copy, error)) return copy;
    if (error != std::errc::file_exists) fail("keep a copy as", copy, error.value());
  }
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
  return !relative.empty() && *relative.begin() != "..";
}

std::string time_of_change(const fs::path& file) {
  return std::to_string(int64_t(fs::last_write_time(file).time_since_epoch().count()));
}

FileLock::FileLock(const fs::path& path)
    : descriptor_(open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail("lock", path);
  while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
  }
}

FileLock::~FileLock() {
  flock(descriptor_, LOCK_UN);  // a child that another thread forked may hold a copy
  close(descriptor_);
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = temporary_root() / "XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) fail("make the folder", pattern);
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace lab
