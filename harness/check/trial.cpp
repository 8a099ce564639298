#include "check/trial.hpp"

#include <algorithm>

#include "check/timed_call.hpp"
#include "confine/restraints.hpp"
#include "emulator/runtime/control.hpp"

namespace lab {
namespace {

// The first byte of each message says what the rest is.
enum Tag : char {
  kReady,
  kOwnFailure,
  kBegun,
  kAnswer,
  kReport,
  kDifference,
  kHeadline,
  kDetail,
  kDeviceError,
  kTiming,
  kOutput,
  kFinished
};

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
T value_of(std::string_view bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

// The answer shares its process with the comparison, and could overrule it. So where it is somebody
// else's, and earns points, its outputs are compared again out of its reach.
bool is_compared_again(const Target& target) { return is_confined() && !target.is_gpu(); }

bool outputs_are_right(const std::vector<std::string>& messages,
                       std::span<const Instance> instances) {
  auto message = messages.begin();
  for (const Instance& instance : instances) {
    for (const Argument& argument : instance.call.arguments()) {
      if (!argument.reference) continue;
      message = std::find_if(message, messages.end(),
                             [](const auto& m) { return m.starts_with(kAnswer); });
      if (message == messages.end()) return false;
      const std::string output = message++->substr(1);
      if (output.size() != argument.bytes() || !compare(argument, output.data(), {}).right())
        return false;
    }
  }
  return true;
}

class Trial {
 public:
  Trial(const Target& target, const JudgeOptions& options, const Setting& setting, Send send)
      : device_(target), options_(options), send_(std::move(send)) {
    emu::options().devices = setting.devices;
    emu::options().max_threads = options.max_threads;
    emu::options().schedule = setting.schedule;
    emu::options().footprints = setting.footprints;
  }

  void run(const fs::path& module, std::span<const Instance> instances) {
    try {
      start(module);
      for (size_t i = 0; i < instances.size(); ++i) {
        send(kBegun, bytes_of(i));
        if (!run_instance(instances[i], i + 1 == instances.size())) return;
      }
      send(kFinished, "");
    } catch (const DeviceIsFull& error) {
      // Only the answer can have filled the emulator's card, but anyone a real one.
      send(device_.target().is_gpu() ? kOwnFailure : kDeviceError, error.what());
    } catch (const DeviceError& error) {
      send_report();
      send(kDeviceError, error.what());
    } catch (const std::exception& error) {
      if (in_answer_) throw;
      send(kOwnFailure, error.what());
    }
  }

 private:
  void start(const fs::path& module) {
    const Buffer first_use(device_, 1);
    send(kReady, "");
    try {
      module_.emplace(module);
    } catch (const UsageError& error) {  // nvcc's linker lets a missing function through
      in_answer_ = contains(error.what(), "undefined symbol");
      throw;
    }
  }

  void solve(const StagedCall& staged) {
    in_answer_ = true;
    module_->solve(staged);
    in_answer_ = false;
  }

  void send(Tag tag, std::string_view body) const { send_(std::string(1, tag).append(body)); }

  void send_report() const {
    if (!device_.target().is_gpu()) send(kReport, emu::take_report());
  }

  bool passes(const Comparison& comparison, const std::string& when) const {
    send(kDifference, bytes_of(comparison.max_difference));
    if (comparison.right()) return true;
    send(kHeadline, comparison.headline + when);
    send(kDetail, comparison.detail);
    return false;
  }

  void send_outputs(Tag tag, const StagedCall& staged) const {
    const auto& arguments = staged.call().arguments();
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].reference) send(tag, staged.download(i));
    }
  }

  bool solve_and_verify(StagedCall& staged, const std::string& when = "") {
    if (!device_.target().is_gpu()) emu::take_report();  // our own copies are not the kernel's
    solve(staged);
    send_report();
    Comparison comparison = staged.verify();
    if (comparison.may_be_unwritten)
      comparison = staged.verify_against_rerun([&] { solve(staged); });
    return passes(comparison, when);
  }

  bool time(StagedCall& staged, const Instance& instance) {
    std::vector<std::function<void()>> work{[&] { solve(staged); }};
    if (options_.baseline) {
      work.emplace_back([&, baseline = Module(*options_.baseline)] { baseline.solve(staged); });
    }
    const TimedCall timed = time_and_check(staged, instance, work, *options_.timer);
    for (const Timing& timing : timed.timings) send(kTiming, bytes_of(timing));
    return passes(timed.comparison, "") && solve_and_verify(staged, " after many calls");
  }

  bool run_instance(const Instance& instance, bool is_last) {
    StagedCall staged(device_, instance.again ? *instance.again : instance.call);
    if (instance.again) {
      if (!solve_and_verify(staged)) return false;
      staged.load(instance.call);
    }
    if (!solve_and_verify(staged, instance.again ? " on a second call" : "")) return false;
    if (is_compared_again(device_.target())) send_outputs(kAnswer, staged);
    if (!is_last) return true;
    if (options_.timer && device_.target().is_gpu() && !time(staged, instance)) return false;
    if (options_.keep_output) send_outputs(kOutput, staged);
    return true;
  }

  Device device_;
  std::optional<Module> module_;
  const JudgeOptions& options_;
  Send send_;
  bool in_answer_ = false;
};

void read_message(TrialLog& log, char tag, std::string_view body) {
  double& difference = log.comparison.max_difference;
  switch (tag) {
    case kReady: log.ready = true; break;
    case kOwnFailure: log.own_failure = body; break;
    case kBegun: log.reached = value_of<size_t>(body); break;
    case kReport: log.reports.push_back({log.reached, std::string(body)}); break;
    case kDifference: difference = std::max(difference, value_of<double>(body)); break;
    case kHeadline: log.comparison.headline = body; break;
    case kDetail: log.comparison.detail = body; break;
    case kDeviceError: log.device_error = body; break;
    case kTiming: (log.timing ? log.baseline_timing : log.timing) = value_of<Timing>(body); break;
    case kOutput: log.output += body; break;
    case kFinished: log.finished = true; break;
    default: break;
  }
}

}  // namespace

TrialLog run_trial(const fs::path& module, const Target& target,
                   std::span<const Instance> instances, const JudgeOptions& options,
                   const Setting& setting) {
  const TemporaryFolder folder;
  const fs::path last_words = folder / "report.json";  // the emulator's, if the process dies
  write_file(last_words, "");
  TrialLog log;
  log.outcome = isolate_answer(
      [&](const Send& send) {
        emu::options().report_path = last_words;
        Trial(target, options, setting, send).run(module, instances);
      },
      options.limits);
  for (const std::string_view message : log.outcome.messages) {
    if (!message.empty()) read_message(log, message.front(), message.substr(1));
  }
  log.reached = std::min(log.reached, instances.size() - 1);
  log.finished = log.finished && log.outcome.ok() &&
                 (!is_compared_again(target) || outputs_are_right(log.outcome.messages, instances));
  if (fs::file_size(last_words) > 0) {
    log.reports.push_back({log.reached, read_file(last_words)});
  }
  return log;
}

void run_in_this_process(const fs::path& module, const Instance& instance, const Setting& setting) {
  const JudgeOptions options;
  Trial(Target::checked(), options, setting, [](std::string_view) {}).run(module, {&instance, 1});
}

}  // namespace lab
