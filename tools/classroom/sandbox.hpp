// Confines a rubric, and so the compiler and the student's code, with bubblewrap.
#pragma once

#include <string>
#include <vector>

#include "platform/files.hpp"

namespace lab::classroom {

// Why bubblewrap cannot be used here, or nothing.
std::string sandbox_obstacle();

// The words that go before `program` on a command line. It then has no network, sees no other
// process, can write only in `scratch`, and sees only the system, the library and itself.
std::vector<std::string> sandbox_words(const fs::path& program, const fs::path& scratch);

}  // namespace lab::classroom
