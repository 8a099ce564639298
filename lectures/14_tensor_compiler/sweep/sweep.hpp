// The demo's `compiler` section: the programs at each width, checked and measured.
#pragma once

#include "demo/section.hpp"

namespace micro {

struct SweepOptions {
  std::string which;           // empty for the default five
  int64_t rows = 0, cols = 0;  // 0 for the defaults
  bool verbose = false;
};

lab::SectionStatus run_sweep(const SweepOptions& options, const lab::SectionRequest& request,
                             nlohmann::json& report);

}  // namespace micro
