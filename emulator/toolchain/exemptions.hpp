// Expressions are rewritten with no knowledge of types, which now and then gives code that does not
// compile. That must neither fail a right file, nor show in a wrong one's errors.
#pragma once

#include "platform/process.hpp"

namespace lab::emu {

using Compile = std::function<Outcome(const std::string& text, const Words& more_flags)>;

// Rewrites the preprocessed file and has it compiled. A statement may keep its casts and shifts as
// they were written, since the sanitizers then stop any whose result a card would not give. One
// that still does not compile is refused.
Outcome compile_rewritten(const std::string& for_device, const std::string& for_host,
                          const Compile& compile);

}  // namespace lab::emu
