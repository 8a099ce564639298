// The command line of a lecture's executable.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "platform/files.hpp"

namespace lab {

struct DemoOptions {
  std::vector<std::string> only;
  std::string size, backend;
  fs::path image, out = "out", json;
  uint64_t seed = 1;
  bool check = false;
};

// Nothing if it only printed the help.
std::optional<DemoOptions> parse_demo_options(const std::string& lecture, bool takes_photos,
                                              int argc, char** argv);

}  // namespace lab
