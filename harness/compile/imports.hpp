// An answer runs in the process that checks it, so it may not link to what steers that.
#pragma once

#include "platform/process.hpp"

namespace lab {

// Fails, as a linker would, if the module uses the emulator's controls, the harness or the loader.
Outcome check_imports(const fs::path& module);

}  // namespace lab
