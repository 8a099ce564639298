#include "compile/imports.hpp"

#include <algorithm>
#include <array>

#include "platform/errors.hpp"
#include "platform/text.hpp"

namespace lab {
namespace {

// The starts of names: those of emulator/runtime/control.hpp, and the ways to look one up.
constexpr std::array kOutOfReach{"lab::emu::options(",
                                 "lab::emu::take_report",
                                 "lab::emu::mark_unset(",
                                 "lab::emu::name_allocation(",
                                 "lab::emu::run_grid(",
                                 "dl",
                                 "_dl",
                                 "_r_debug",
                                 "_rtld"};

bool is_forbidden(const std::string& name) {
  return (name.starts_with("lab::") && !name.starts_with("lab::emu::")) ||
         std::any_of(kOutOfReach.begin(), kOutOfReach.end(),
                     [&](const char* start) { return name.starts_with(start); });
}

}  // namespace

Outcome check_imports(const fs::path& module) {
  const Outcome listed = run_captured(
      {{"nm", "--dynamic", "--undefined-only", "--demangle", "--format=just-symbols", module}});
  if (!listed.ok())
    throw MachineError("nm, from binutils, is needed to check an answer: " + listed.output);
  const Words names = split_lines(listed.output);
  const auto found = std::find_if(names.begin(), names.end(), is_forbidden);
  if (found == names.end()) return {};
  const std::string name = found->substr(0, found->find_first_of("([@"));
  return {Outcome::End::Exited, 1, "An answer may not use `" + name + "`.", {}};
}

}  // namespace lab
