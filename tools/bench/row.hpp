// One row of `lab bench`: our best rung and its peer, taking turns under one timer.
#pragma once

#include "check/staged_call.hpp"
#include "report/json.hpp"

namespace lab::bench {

// Given the arguments on the device, returns the peer's work.
using Peer = std::function<std::function<void()>(const StagedCall& staged)>;

// `job` holds "problem", "module", "device_library" and "shapes". The answer holds "error", or
// "shapes" with "ours_us", "peer_us" and their spreads. It uses the GPU, so call it in a child.
Json measure(const Json& job, const Peer& peer);

}  // namespace lab::bench

// The same for torch_host.py. `prepare` gets the arguments as JSON, and returns 0 if it is ready.
extern "C" const char* lab_measure_row(const char* job, int (*prepare)(const char* arguments),
                                       int (*run)());
