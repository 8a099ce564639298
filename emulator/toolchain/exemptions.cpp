#include "emulator/toolchain/exemptions.hpp"

#include <fmt/format.h>

#include "emulator/rewriter/lines.hpp"
#include "emulator/rewriter/rewriter.hpp"
#include "emulator/toolchain/refusals.hpp"

namespace lab::emu {
namespace {

bool is_rejected(const Outcome& outcome) {
  return !outcome.ok() && outcome.end == Outcome::End::Exited;
}

// The two texts have the same lines. Gives `checked`, with each statement that `errors` cite taken
// from `plain`.
std::string exempt(const std::string& checked, const std::string& plain,
                   const std::string& errors) {
  const std::vector<std::string> written = split(plain, '\n');
  std::vector<std::string> lines = split(checked, '\n');
  const rewriter::Lines origins(plain);
  bool is_cited = false;
  for (size_t i = 0, first = 0, position = 0; i < lines.size();
       position += written[i++].size() + 1) {
    const rewriter::Place place = origins.place_of(position);
    const std::string_view text = trim(written.at(i));
    is_cited = is_cited || (!text.empty() && !text.starts_with('#') &&
                            contains(errors, fmt::format("{}:{}:", place.file, place.line)));
    if (!text.ends_with(';') && !text.ends_with('{') && !text.ends_with('}')) continue;
    for (; first <= i; ++first) {
      if (is_cited) lines[first] = written[first];
    }
    is_cited = false;
  }
  return join(lines, "\n");
}

}  // namespace

Outcome compile_rewritten(const std::string& for_device, const std::string& for_host,
                          const Compile& compile) {
  std::string checked = rewriter::rewrite(for_device, for_host, rewriter::Depth::Expressions);
  Outcome outcome = compile(checked, {});
  if (!is_rejected(outcome)) return outcome;
  const std::string plain = rewriter::rewrite(for_device, for_host, rewriter::Depth::Cuda);
  if (Outcome as_written = compile(plain, {}); !as_written.ok()) return as_written;

  const std::string fallback = rewriter::rewrite(for_device, for_host, rewriter::Depth::Locals);
  constexpr int kRounds = 4;  // one error can hide the next
  for (int round = 0; round < kRounds && is_rejected(outcome); ++round) {
    checked = exempt(checked, fallback, outcome.output);
    outcome = compile(checked, {"-fsanitize=shift-exponent"});
  }
  if (is_rejected(outcome))
    outcome.output += fmt::format("\n{}checking this statement's expressions\n", kUnsupportedMark);
  return outcome;
}

}  // namespace lab::emu
