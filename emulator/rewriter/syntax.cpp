#include "emulator/rewriter/syntax.hpp"

namespace lab::rewriter {
namespace {

// Looking further than this for the other half of <...> would make hostile input quadratic.
constexpr size_t kLongestTemplateArguments = 256;

bool is_specifier(const Tokens& tokens, size_t i) {
  return tokens.is_any(
      i, {"const", "volatile", "static", "extern", "inline", "constexpr", "struct", "class",
          "union", "enum", "typename", "template", "register", "__restrict", "__shared__",
          "__device__", "__constant__", "__managed__", "__grid_constant__"});
}

bool opens_pointer_declarator(const Tokens& tokens, size_t i) {
  return tokens.is(i, "(") && tokens.is_any(i + 1, {"*", "&"});
}

bool is_closing(const Tokens& tokens, size_t i) { return tokens.is_any(i, {")", "]", "}", ""}); }

// From just past the parameters: the body, after any noexcept, return type and member initialisers.
std::optional<size_t> find_body(const Tokens& tokens, size_t i) {
  bool initialisers = false;
  for (; !is_closing(tokens, i) && !tokens.is_any(i, {";", "="}); i = tokens.after(i)) {
    initialisers = initialisers || tokens.is(i, ":");
    const bool braced_member = initialisers && (tokens.is_word(i - 1) || tokens.is(i - 1, ">"));
    if (tokens.is(i, "{") && !braced_member)
      return tokens.opens(i) ? std::optional(i) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

std::string written(const Tokens& tokens, Range range) {
  std::string text;
  for (size_t i = range.begin; i < range.end; ++i) {
    if (!tokens[i].space.empty()) text += ' ';
    text += tokens[i].text;
  }
  return text;
}

bool is_builtin_type(const Tokens& tokens, size_t i) {
  return tokens.is_any(
      i, {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double",
          "auto", "wchar_t", "char8_t", "char16_t", "char32_t", "__int128"});
}

bool starts_statement(const Tokens& tokens, size_t i) {
  return tokens.is_any(i, {"if", "else", "for", "while", "do", "switch", "case", "return", "goto",
                           "throw", "delete", "using", "namespace"});
}

bool follows_address_of(const Tokens& tokens, size_t i) {
  while (tokens.is(i - 1, "(")) --i;
  const bool is_binary = tokens[i - 2].kind == Token::Kind::Number || tokens.is(i - 2, "]") ||
                         (tokens.is_word(i - 2) && !starts_statement(tokens, i - 2));
  return tokens.is(i - 1, "&") && !is_binary;
}

size_t skip_attribute(const Tokens& tokens, size_t i) {
  if (tokens.is(i, "[") && tokens.is(i + 1, "[")) return tokens.after(i);
  const bool takes_parentheses =
      tokens.is_any(i, {"__attribute__", "alignas", "decltype", "__typeof__", "__launch_bounds__",
                        "__maxnreg__", "__cluster_dims__"});
  return takes_parentheses && tokens.is(i + 1, "(") ? tokens.after(i + 1) : i;
}

size_t skip_template_arguments(const Tokens& tokens, size_t i) {
  if (!tokens.is(i, "<") || !tokens.is_word(i - 1)) return i + 1;
  int depth = 0;
  size_t steps = 0;
  for (size_t at = i; !is_closing(tokens, at) && !tokens.is(at, ";"); at = tokens.after(at)) {
    if (++steps > kLongestTemplateArguments) break;
    if (tokens.is(at, "<") && tokens.is(at + 1, "<")) {
      ++at;  // a shift
    } else if (tokens.is(at, "<")) {
      depth += tokens.is_word(at - 1) ? 1 : 0;
    } else if (tokens.is(at, ">") && --depth == 0) {
      return at + 1;
    }
  }
  return i + 1;
}

std::optional<size_t> template_opening(const Tokens& tokens, size_t i) {
  for (size_t at = i, steps = 0; at-- > 0 && steps < kLongestTemplateArguments; ++steps) {
    if (tokens.opens(at) || tokens.is(at, ";")) break;
    at = tokens[at].partner;
    if (tokens.is(at, "<") && skip_template_arguments(tokens, at) == i + 1) return at;
  }
  return std::nullopt;
}

std::vector<Range> split_at_commas(const Tokens& tokens, Range range) {
  std::vector<Range> pieces;
  size_t start = range.begin;
  for (size_t i = start; i < range.end;) {
    if (tokens.is(i, ",")) {
      pieces.push_back({start, i});
      start = i + 1;
    }
    i = tokens.is(i, "<") ? skip_template_arguments(tokens, i) : tokens.after(i);
  }
  if (start < range.end) pieces.push_back({start, range.end});
  return pieces;
}

size_t declaration_start(const Tokens& tokens, size_t i) {
  while (i > 0 && !tokens.is_any(i - 1, {";", "{", "}", ":", "(", "["})) i = tokens[i - 1].partner;
  return i;
}

Declarator find_declarator(const Tokens& tokens, Range range, bool has_type) {
  bool type_seen = !has_type;
  size_t i = range.begin;
  while (i < range.end && !tokens.is_any(i, {"=", ")"})) {
    if (const size_t next = skip_attribute(tokens, i); next != i) {
      type_seen = type_seen || tokens.is_any(i, {"decltype", "__typeof__"});
      i = next;
    } else if (tokens.is(i, "[")) {
      break;
    } else if (opens_pointer_declarator(tokens, i) || is_specifier(tokens, i)) {
      ++i;
    } else if (tokens.is_word(i)) {
      const bool part_of_type = !type_seen || is_builtin_type(tokens, i) ||
                                tokens.is(i - 1, "::") || tokens.is(i + 1, "::") ||
                                tokens.is(i - 1, "template");
      if (!part_of_type) return {i, true};
      type_seen = true;
      i = tokens.is(i + 1, "<") ? skip_template_arguments(tokens, i + 1) : i + 1;
    } else {
      type_seen = type_seen || tokens.is(i, "{");
      i = tokens.after(i);
    }
  }
  return {std::min(i, range.end), false};
}

std::optional<Function> function_at(const Tokens& tokens, size_t i) {
  const bool is_lambda =
      tokens.is(i - 1, "]") || (tokens.is(i - 1, "__host__") && tokens.is(i - 2, "]"));
  size_t name = i;
  while (!is_closing(tokens, i) && !tokens.is_any(i, {";", "=", ","})) {
    if (const size_t next = skip_attribute(tokens, i); next != i) {
      i = next;
    } else if (tokens.is(i, "operator")) {
      name = i;
      i += tokens.is(i + 1, "(") ? 3 : 2;
      while (!tokens.is_any(i, {"(", ";", "{", ""})) ++i;
    } else if (tokens.is(i, "(")) {
      if (!tokens.opens(i) || opens_pointer_declarator(tokens, i)) break;
      return Function{name, {i + 1, tokens[i].partner}, find_body(tokens, tokens.after(i))};
    } else if (tokens.is_any(i, {"{", "["})) {
      if (is_lambda && tokens.is(i, "{") && tokens.opens(i)) return Function{name, {i, i}, i};
      break;
    } else {
      if (tokens.is_word(i)) name = i;
      i = skip_template_arguments(tokens, i);
    }
  }
  return std::nullopt;
}

bool is_for_host_too(const Tokens& tokens, size_t qualifier, const Function& function) {
  for (size_t i = declaration_start(tokens, qualifier); i < function.parameters.begin; ++i) {
    if (tokens.is(i, "__host__")) return true;
  }
  return false;
}

}  // namespace lab::rewriter
