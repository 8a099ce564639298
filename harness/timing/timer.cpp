#include "timing/timer.hpp"

#include <algorithm>
#include <cmath>

namespace lab {
namespace {

constexpr int kFewestSamples = 3;

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * double(sorted.size() - 1);
  const auto below = size_t(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - double(below));
}

// An exception must not unwind through the GPU library, which may have another C++ runtime.
Sample sample(const Device& device, const std::function<void()>& work, bool hold,
              const TimerOptions& options) {
  struct Context {
    const std::function<void()>& work;
    std::exception_ptr failure;
  } context{work, nullptr};
  const auto call = [](void* erased) {
    auto& own = *static_cast<Context*>(erased);
    try {
      own.work();
    } catch (...) {
      own.failure = std::current_exception();
    }
  };
  const Sample result =
      device.sample({call, &context, hold, options.strangers, options.graph_calls > 0});
  if (context.failure) std::rethrow_exception(context.failure);
  return result;
}

}  // namespace

Timing summarise(std::vector<double> microseconds) {
  std::sort(microseconds.begin(), microseconds.end());
  const double median = quantile(microseconds, 0.5);
  const double quartiles = quantile(microseconds, 0.75) - quantile(microseconds, 0.25);
  return {median, quartiles / 2 / median, int(microseconds.size())};
}

std::vector<Timing> time_together(const Device& device,
                                  const std::vector<std::function<void()>>& pieces,
                                  const TimerOptions& options, const SampleHooks& hooks) {
  std::vector<std::function<void()>> work = pieces;
  if (options.graph_calls > 0) {
    for (auto& piece : work) piece = device.as_graph(piece, options.graph_calls);
  }
  std::vector<bool> holds;
  double slowest_us = 0;
  for (size_t i = 0; i < work.size(); ++i) {
    const auto run = [&](bool hold) {
      hooks.before(i, -1, 0);
      return sample(device, work[i], hold, options);
    };
    run(false);  // loads the code, and lets it set up its scratch memory
    Sample trial = run(true);
    if (trial.hold_expired) trial = run(true);  // once may be a busy host
    holds.push_back(!trial.hold_expired);
    slowest_us = std::max(slowest_us, trial.microseconds);
  }

  const double affordable = options.seconds_each * 1e6 / slowest_us;
  const auto rounds = int(std::clamp<double>(affordable, kFewestSamples, options.most_samples));
  std::vector<std::vector<double>> times(work.size());
  for (int round = -rounds / 5; round < rounds; ++round) {  // the first few only warm up
    for (size_t i = 0; i < work.size(); ++i) {
      hooks.before(i, round, rounds);
      const double time = sample(device, work[i], holds[i], options).microseconds /
                          std::max(options.graph_calls, 1);
      hooks.after(time);
      if (round >= 0) times[i].push_back(time);
    }
  }

  std::vector<Timing> timings;
  for (size_t i = 0; i < work.size(); ++i) {
    timings.emplace_back(summarise(times[i])).synchronizes = !holds[i];
  }
  return timings;
}

double time_once(const Device& device, const std::function<void()>& work) {
  return sample(device, work, false, {.graph_calls = 1}).microseconds;  // so L2 is not flushed
}

double copy_bandwidth(const Device& device) {
  const size_t bytes = std::min(size_t{1} << 30, device.free_memory() / 4 / 4096 * 4096);
  const Buffer from(device, bytes), to(device, bytes);
  device.fill(from.data(), 0x5a, bytes);
  const auto copy = [&] { device.copy(to.data(), from.data(), bytes); };
  return 2 * double(bytes) / time_together(device, {copy}).front().median_us * 1e6;
}

}  // namespace lab
