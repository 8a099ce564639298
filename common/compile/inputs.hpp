// The files that went into a compilation, so that the cache can tell when it is out of date.
#pragma once

#include "platform/files.hpp"

namespace lab {

std::vector<fs::path> read_dependencies(const fs::path& makefile);

// A line for each file that went in, but for the system's: its fingerprint, then its path.
std::string list_inputs(const fs::path& makefile);

// Whether `inputs` holds such a list, and none of its files has changed.
bool is_current(const fs::path& inputs);

}  // namespace lab
