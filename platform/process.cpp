#include "platform/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <memory>
#include <random>
#include <sstream>
#include <utility>

#include "platform/cleanup.hpp"
#include "platform/errors.hpp"
#include "platform/usage.hpp"

namespace lab {
namespace {

using Clock = std::chrono::steady_clock;

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw MachineError("cannot open a pipe");
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close_end(0);
    close_end(1);
  }

  [[nodiscard]] int reader() const { return ends_[0]; }
  [[nodiscard]] int writer() const { return ends_[1]; }
  void close_end(int end) {
    if (ends_.at(end) >= 0) close(ends_.at(end));
    ends_.at(end) = -1;
  }

  void read_into(std::string& text) {
    std::array<char, 1 << 16> chunk;
    const ssize_t count = read(reader(), chunk.data(), chunk.size());
    if (count > 0) text.append(chunk.data(), count);
    if (count == 0) close_end(0);
  }

 private:
  std::array<int, 2> ends_{-1, -1};
};

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) _exit(kExitBadUsage);
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

// What comes before each message of isolate().
struct Header {
  uint64_t key, size;
};

// Moves the whole messages out of `bytes`. Anything without the key counts as printed.
void take_messages(std::string& bytes, uint64_t key, Outcome& outcome) {
  for (Header header{}; bytes.size() >= sizeof header;) {
    std::memcpy(&header, bytes.data(), sizeof header);
    if (header.key != key) {
      outcome.output += std::exchange(bytes, "");
    } else if (header.size <= bytes.size() - sizeof header) {
      outcome.messages.push_back(bytes.substr(sizeof header, header.size));
      bytes.erase(0, sizeof header + header.size);
    } else {
      return;
    }
  }
}

// Holds a running child to its limits.
class Meter {
 public:
  Meter(pid_t child, const Limits& limits, fs::path folder)
      : child_(child), limits_(limits), folder_(std::move(folder)) {}

  void restart_clock() {
    start_ = seconds();
    queued_at_start_ = usage_.seconds_queued;
  }

  std::optional<Outcome::End> broken_limit(size_t output) {
    using End = Outcome::End;
    const auto over = [](auto used, auto limit) { return limit != 0 && used > limit; };
    if (over(output, limits_.output_bytes)) return End::TooMuchOutput;
    const double now = seconds();
    if (now < next_look_) return std::nullopt;
    next_look_ = now + 0.02;
    usage_ = usage_of(child_);
    if (over(usage_.resident_bytes, limits_.memory_bytes)) return End::OutOfMemory;
    if (over(usage_.threads, limits_.threads)) return End::TooManyThreads;
    if (limits_.disk_bytes != 0 && disk_usage_of(folder_) > limits_.disk_bytes)
      return End::TooMuchDisk;
    const double queued = std::max(0.0, usage_.seconds_queued - queued_at_start_);
    if (over(now - start_ - queued, limits_.seconds) || over(now, 10 * limits_.seconds))
      return End::OutOfTime;
    return std::nullopt;
  }

 private:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - birth_).count();
  }

  pid_t child_;
  Limits limits_;
  fs::path folder_;
  Clock::time_point birth_ = Clock::now();
  double start_ = 0, queued_at_start_ = 0, next_look_ = 0.02;
  Usage usage_;
};

// `capture` says how to redirect the child, unless it is null.
Outcome supervise(const Command* capture, const Limits& limits, uint64_t key,
                  const std::function<void(int)>& child_main) {
  Pipe output, channel;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0)
    throw MachineError(fmt::format("cannot start a process: {}", std::strerror(errno)));
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (capture != nullptr) {
      setpgid(0, 0);
      const rlimit no_core{0, 0};
      setrlimit(RLIMIT_CORE, &no_core);
      dup2(open(capture->input.c_str(), O_RDONLY), STDIN_FILENO);
      dup2(output.writer(), STDOUT_FILENO);
      if (!capture->errors_pass) dup2(output.writer(), STDERR_FILENO);
    }
    child_main(channel.writer());
    std::fflush(nullptr);
    _exit(0);
  }
  // So that a limit stops the child's children too.
  auto group = capture != nullptr ? std::make_unique<ChildGroup>(child) : nullptr;
  output.close_end(1);
  channel.close_end(1);

  Outcome outcome;
  std::string sent;
  std::optional<Outcome::End> stopped;
  Meter meter(child, limits, capture != nullptr ? capture->folder : fs::path());
  int status = 0, looks = 0;
  rusage usage{};
  for (bool ended = false;;) {
    std::array<pollfd, 2> waits{{{output.reader(), POLLIN, 0}, {channel.reader(), POLLIN, 0}}};
    // With its pipes closed, nothing announces the child's end; so look often while it is young.
    const bool is_silent = output.reader() < 0 && channel.reader() < 0;
    const int ready = poll(waits.data(), waits.size(),
                           ended       ? 0
                           : is_silent ? std::min(1 + looks++ / 20, 20)
                                       : 20);
    if (waits[0].revents != 0) output.read_into(outcome.output);
    if (waits[1].revents != 0) {
      channel.read_into(sent);
      take_messages(sent, key, outcome);
      meter.restart_clock();
    }
    if (ended && ready <= 0) break;
    if (ended) continue;
    ended = wait4(child, &status, WNOHANG, &usage) == child;
    if (ended) group.reset();
    if (!stopped && !ended) {
      stopped = meter.broken_limit(outcome.output.size());
      if (stopped) kill(child, SIGKILL);
    }
  }
  outcome.end =
      stopped.value_or(WIFEXITED(status) ? Outcome::End::Exited : Outcome::End::Signalled);
  outcome.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  outcome.peak_memory_bytes = size_t(usage.ru_maxrss) * 1024;
  return outcome;
}

Outcome run_command(const Command& command, bool capture, const Limits& limits) {
  // Built before the fork: until exec, the child of a threaded process must take no lock.
  std::vector<std::string> words = command.words;
  if (!command.environment.empty()) {
    for (const auto& [name, value] : command.environment) {
      words.insert(words.begin(), fmt::format("{}={}", name, value));
    }
    words.insert(words.begin(), "env");
  }
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  const std::string complaint = fmt::format("cannot run {}\n", words.front());
  return supervise(capture ? &command : nullptr, limits, 0, [&](int) {
    execvp(arguments[0], arguments.data());
    write_all(STDERR_FILENO, complaint);
    _exit(127);
  });
}

}  // namespace

std::string Outcome::describe() const {
  switch (end) {
    case End::Exited: return fmt::format("exited with status {}", code);
    case End::Signalled: return fmt::format("was killed by signal {} ({})", code, strsignal(code));
    case End::OutOfTime: return "ran out of time";
    case End::OutOfMemory: return "used too much memory";
    case End::TooMuchOutput: return "printed too much";
    case End::TooMuchDisk: return "wrote too much to disk";
    case End::TooManyThreads: return "started too many threads";
  }
  return "";
}

Outcome run_captured(const Command& command, const Limits& limits) {
  return run_command(command, true, limits);
}

Outcome run_attached(const Command& command, const Limits& limits) {
  return run_command(command, false, limits);
}

Outcome run_interactive(const Command& command) {
  leave_interrupts_to_child();
  return run_attached(command);
}

Outcome isolate(const std::function<void(const Send&)>& body, const Limits& limits,
                const fs::path& folder) {
  const Command plain{.words = {}, .folder = folder};
  std::random_device entropy;
  const uint64_t key = uint64_t{entropy()} << 32 | entropy();
  return supervise(&plain, limits, key, [&](int channel) {
    try {
      body([=](std::string_view message) {
        const Header header{key, message.size()};
        write_all(channel, {reinterpret_cast<const char*>(&header), sizeof header});
        write_all(channel, message);
      });
    } catch (const std::exception& error) {
      std::fprintf(stderr, "uncaught exception: %s\n", error.what());
      _exit(kExitCodeAtFault);
    } catch (...) {
      _exit(kExitCodeAtFault);
    }
  });
}

std::vector<fs::path> find_programs(const std::string& name) {
  std::vector<fs::path> found;
  std::istringstream folders(environment("PATH").value_or(""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path path = fs::path(folder) / name;
    std::error_code ignored;
    const auto same = [&](const fs::path& other) { return fs::equivalent(other, path, ignored); };
    if (fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0 &&
        std::none_of(found.begin(), found.end(), same)) {
      found.push_back(fs::absolute(path));
    }
  }
  return found;
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

fs::path this_program() { return fs::read_symlink("/proc/self/exe"); }

}  // namespace lab
