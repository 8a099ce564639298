// The one timer behind every time that Kernel Lab shows.
#pragma once

#include <functional>
#include <vector>

#include "device/device.hpp"

namespace lab {

struct Timing {
  double median_us = 0;
  double spread = 0;  // half the distance between the quartiles, as a share of the median
  int samples = 0;
  bool synchronizes = false;  // so the host's share of the time is in it too
};

Timing summarise(std::vector<double> microseconds);

struct TimerOptions {
  double seconds_each = 0.25;  // slow work gets fewer samples
  int most_samples = 50;
  bool strangers = false;  // somebody else's code: wait for its side streams too, and check it more
  int graph_calls = 0;     // if set, a sample is the mean of so many calls in one graph, L2 warm
};

// What happens around each sample, outside its time. Rounds count from 0; those that only warm up
// are negative.
struct SampleHooks {
  std::function<void(size_t piece, int round, int rounds)> before = [](size_t, int, int) {};
  std::function<void(double microseconds)> after = [](double) {};
};

// Times each piece of work, taking turns, so that a drifting clock touches all alike.
std::vector<Timing> time_together(const Device& device,
                                  const std::vector<std::function<void()>>& pieces,
                                  const TimerOptions& options = {}, const SampleHooks& hooks = {});

// One call as it comes: the cache as it was left, and the time to launch it included.
double time_once(const Device& device, const std::function<void()>& work);

// Bytes read plus bytes written each second, by a large copy within the device.
double copy_bandwidth(const Device& device);

}  // namespace lab
