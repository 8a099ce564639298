#include "gpt2/files/transfer.hpp"

#include <unistd.h>

#include <map>

#include "platform/errors.hpp"
#include "platform/process.hpp"
#include "platform/terminal.hpp"

namespace lab::capstone {
namespace {

constexpr int kCannotResume = 33, kHttpError = 22;  // curl's exit statuses

Command curl(const std::string& address, const Words& options) {
  if (find_programs("curl").empty())
    throw UsageError("downloading a model needs curl: sudo apt-get install curl ca-certificates");
  Command command{{"curl", "--location", "--globoff", "--show-error", "--proto", "=http,https",
                   "--connect-timeout", "15", "--speed-limit", "1", "--speed-time",
                   environment("HF_HUB_DOWNLOAD_TIMEOUT").value_or("30"), "--url", address}};
  append(command.words, options);
  // This is the one proxy variable that curl does not also take in capitals.
  if (const auto proxy = environment("HTTP_PROXY"); proxy && !environment("http_proxy"))
    command.environment.emplace_back("http_proxy", *proxy);
  return command;
}

// They become the names of files, so anything else is dropped.
std::string if_hexadecimal(std::string_view text, std::initializer_list<size_t> lengths) {
  if (text.starts_with("W/")) text.remove_prefix(2);
  if (text.size() > 2 && text.starts_with('"')) text = text.substr(1, text.size() - 2);
  const bool suits = std::find(lengths.begin(), lengths.end(), text.size()) != lengths.end() &&
                     text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return suits ? std::string(text) : "";
}

uintmax_t size_so_far(const fs::path& path) { return fs::exists(path) ? fs::file_size(path) : 0; }

bool is_intact(const RemoteFile& file, const fs::path& path) {
  if (!fs::exists(path) || (file.size && fs::file_size(path) != *file.size)) return false;
  if (file.digest.empty()) return true;
  const Progress progress("Checking the download");
  const char* script = file.digest.size() == 64
                           ? R"(sha256sum <"$0")"
                           : R"({ printf 'blob %s\0' "$1" && cat <"$0"; } | sha1sum)";
  const Outcome sum = run_captured({{"sh", "-c", script, path, std::to_string(size_so_far(path))}});
  if (!sum.ok()) throw MachineError("cannot check " + path.string() + ": " + sum.output);
  return sum.output.starts_with(file.digest);
}

// Tries again for as long as each try gets further.
void fetch_rest(const RemoteFile& file, const fs::path& part, const std::string& title) {
  const bool is_large = file.size.value_or(0) > (uintmax_t{8} << 20);
  if (is_large) {
    const uintmax_t had = size_so_far(part);
    note(fmt::format("Downloading {}, {}{}. This happens once.", title,
                     format_bytes(double(*file.size)),
                     had == 0 ? "" : ", of which " + format_bytes(double(had)) + " is here"));
  }
  const bool shows_bar = is_large && isatty(STDERR_FILENO) != 0;
  Command command = curl(file.address, {"--fail", "--continue-at", "-", "--output", part,
                                        shows_bar ? "--progress-bar" : "--silent"});
  command.errors_pass = shows_bar;
  bool has_started_over = false;
  for (uintmax_t before = size_so_far(part);; before = size_so_far(part)) {
    const Outcome outcome = run_captured(command);
    if (outcome.ok()) return;
    const bool is_refused = outcome.code == kCannotResume || outcome.code == kHttpError;
    if (outcome.code == kCannotResume && !std::exchange(has_started_over, true)) {
      fs::remove(part);
    } else if (is_refused || size_so_far(part) <= before) {
      throw UsageError(fmt::format(
          "the download of {} stopped after {}. Run the command again to go on from there.\n{}",
          title, format_bytes(double(size_so_far(part))), plain_text(trim(outcome.output))));
    }
  }
}

}  // namespace

std::optional<RemoteFile> ask_about(const std::string& address) {
  const Outcome outcome = run_captured(curl(address, {"--head", "--silent"}));
  // The hub describes a large file in its redirection, before the answer of whoever stores it.
  std::map<std::string, std::string> headers;
  int status = 0;
  for (const std::string& line : split_lines(outcome.output)) {
    if (line.starts_with("HTTP/") && contains(line, " ")) {
      status = int(std::strtol(&line[line.find(' ')], nullptr, 10));
      headers.erase("etag");
      headers.erase("content-length");
    } else if (const size_t colon = line.find(':'); colon != std::string::npos) {
      headers.emplace(lowered(line.substr(0, colon)), trim(line.substr(colon + 1)));
    }
  }
  const bool is_linked = headers.contains("x-linked-size");
  if (!outcome.ok()) {
    throw UsageError(fmt::format(
        "cannot reach {}: {}\nThe model is downloaded once, which needs the network. HTTPS_PROXY "
        "names a proxy, HF_ENDPOINT a mirror, and --model a folder.",
        address, plain_text(headers["curl"])));
  }
  if (!is_linked && (status == 401 || status == 403 || status == 404)) return std::nullopt;
  if (!is_linked && status != 200)
    throw UsageError(
        fmt::format("{} answers with HTTP status {}. Try again later.", address, status));

  RemoteFile file{address, if_hexadecimal(headers["x-repo-commit"], {40})};
  file.digest = if_hexadecimal(
      headers[headers.contains("x-linked-etag") ? "x-linked-etag" : "etag"], {40, 64});
  if (const std::string size = headers[is_linked ? "x-linked-size" : "content-length"];
      !size.empty())
    file.size = std::strtoull(size.c_str(), nullptr, 10);
  return file;
}

void download(const RemoteFile& file, const fs::path& to, const std::string& title) {
  if (is_intact(file, to)) return;
  const fs::path part = to.string() + ".incomplete";
  // What was here already may be to blame, so that earns a second try from the start.
  for (int tries = fs::exists(part) ? 2 : 1; tries > 0; --tries) {
    if (!file.size) fs::remove(part);
    if (!fs::exists(part) || size_so_far(part) < *file.size) fetch_rest(file, part, title);
    if (is_intact(file, part)) return fs::rename(part, to);
    fs::remove(part);
  }
  throw UsageError("the download of " + title +
                   " does not match its size and checksum, so it was thrown away");
}

}  // namespace lab::capstone
