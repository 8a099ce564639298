// Shifts in device code whose count may reach the width of what is shifted.
#include <algorithm>
#include <charconv>

#include "emulator/rewriter/passes.hpp"

namespace lab::rewriter {
namespace {

bool is_small_count(const Tokens& tokens, size_t i) {
  const std::string_view text = tokens[i].text;
  unsigned count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  return error == std::errc() && count < 32 && end == text.data() + text.size() &&
         !tokens.is_any(i + 1, {"+", "-", "*", "/", "%"});
}

// The start of `a[i].b->name`, which ends at `name`; none if to repeat it might have an effect.
std::optional<size_t> start_of_member(const Tokens& tokens, size_t name) {
  size_t start = name;
  while (tokens.is_any(start - 1, {".", "->"})) {
    start -= 2;
    while (tokens.is(start, "]") && tokens[start].partner < start)
      start = tokens[start].partner - 1;
    if (!tokens.is_word(start)) return std::nullopt;
  }
  for (size_t i = start - 1; i < name; ++i) {
    const bool steps = tokens.is_any(i, {"+", "-"}) && tokens.is(i + 1, tokens[i].text);
    if (steps || tokens.is(i, "::") || (i >= start && tokens.is_any(i, {"(", "="})))
      return std::nullopt;
  }
  return start;
}

// No reference binds to a bit-field, so it is read and then assigned.
bool clamp_bit_field(Tokens& tokens, size_t first, size_t last) {
  const auto start = start_of_member(tokens, first - 1);
  if (!start) return false;
  tokens.erase(first, last + 1);
  tokens.replace(first, std::string("= ::lab::emu::") +
                            (tokens.is(first, "<") ? "to_shift_left(" : "to_shift_right(") +
                            written(tokens, {*start, first}) + ") =");
  return true;
}

// The operator is spelled by the tokens from `first` to `last`.
void clamp(Tokens& tokens, size_t first, size_t last, const Names& bit_fields) {
  if (tokens.is_any(first - 1, {"operator", "..."}) || tokens.is(last + 1, "...") ||
      is_small_count(tokens, last + 1)) {
    return;
  }
  const bool assigns = tokens[last].text.ends_with('=');
  if (assigns && bit_fields.contains(tokens[first - 1].text) &&
      clamp_bit_field(tokens, first, last))
    return;
  const char* again = assigns ? "= " : tokens.is(first, "<") ? "<< " : ">> ";
  tokens.insert_after(last, std::string(" ::lab::emu::clamped ") + again);
}

}  // namespace

Names find_bit_fields(const Tokens& tokens) {
  Names names;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (!tokens[i].in_system_header && tokens.is(i + 1, ":") && tokens.is_word(i) &&
        (tokens.is_word(i - 1) || tokens.is(i - 1, ",")) && tokens.is_any(i + 3, {";", ","})) {
      names.insert(tokens[i].text);
    }
  }
  return names;
}

void rewrite_shifts(Tokens& tokens, size_t body, const Names& bit_fields) {
  std::vector<int> angles;  // in each open bracket, the < that >> might yet close
  for (size_t i = body; i < tokens[body].partner; ++i) {
    const bool touches = tokens[i + 1].space.empty();
    if (tokens.opens(i)) {
      angles.push_back(0);
    } else if (tokens[i].partner < i) {
      angles.pop_back();
    } else if (tokens.is(i, ";") ||
               (tokens.is_any(i, {"&&", "||", "?"}) && !tokens.is(i + 1, ">"))) {
      // Among template arguments this is a wrong guess, but one that the compiler finds.
      angles.back() = 0;
    } else if (tokens.is(i, "<") && tokens.is(i + 1, "<") && tokens.is(i + 2, "<")) {
      i += 2;  // a launch
    } else if (tokens.is(i, ">") && tokens.is(i + 1, ">") && tokens.is(i + 2, ">")) {
      angles.back() = std::max(angles.back() - 3, 0);
      i += 2;
    } else if (tokens.is(i, "<") && touches && tokens.is_any(i + 1, {"<", "<="})) {
      clamp(tokens, i, i + 1, bit_fields);
      ++i;
    } else if (tokens.is(i, "<")) {
      ++angles.back();
    } else if (tokens.is(i, ">") && touches && tokens.is(i + 1, ">") && angles.back() < 2) {
      clamp(tokens, i, tokens.is(i + 2, "=") ? i + 2 : i + 1, bit_fields);
      ++i;
    } else if (tokens.is(i, ">") && angles.back() > 0) {
      --angles.back();
    }
  }
}

}  // namespace lab::rewriter
