// Room on both sides of each local variable and parameter that a pointer may overrun.
#include "emulator/rewriter/passes.hpp"

namespace lab::rewriter {
namespace {

// `&x`, `(T&)x`, `reinterpret_cast<T&>(x)`, and `&x.member`.
bool is_addressed_at(const Tokens& tokens, size_t i) {
  return follows_address_of(tokens, i) || (tokens.is(i - 1, ")") && tokens.is(i - 2, "&")) ||
         (tokens.is(i - 1, "(") && tokens.is(i - 2, ">") && tokens.is(i - 3, "&"));
}

Names find_addressed(const Tokens& tokens, size_t body, const Names& address_takers) {
  Names names;
  for (size_t i = body; i < tokens[body].partner; ++i) {
    if (!tokens.is_word(i)) continue;
    if (!tokens.is_any(i + 1, {"[", "->"}) && is_addressed_at(tokens, i))
      names.insert(tokens[i].text);
    if (!address_takers.contains(tokens[i].text)) continue;
    const size_t open = tokens.is(i + 1, "<") ? skip_template_arguments(tokens, i + 1) : i + 1;
    if (!tokens.is(open, "(")) continue;
    for (const Range argument : split_at_commas(tokens, {open + 1, tokens[open].partner})) {
      if (argument.end == argument.begin + 1) names.insert(tokens[argument.begin].text);
    }
  }
  return names;
}

// Whether the tokens before a declared name show a number or a pointer. The compiler sorts the
// rest.
bool is_plainly_scalar(const Tokens& tokens, size_t type_end, size_t name) {
  const auto last_of = [&](size_t end) {
    while (tokens.is_any(end - 1, {"const", "volatile", "__restrict", "__restrict__"})) --end;
    return end - 1;
  };
  const size_t type = last_of(type_end);
  return tokens.is(last_of(name), "*") || tokens.is_any(type, {"size_t", "uint32_t", "uint64_t"}) ||
         (is_builtin_type(tokens, type) && !tokens.is(type, "auto"));
}

// The two halves of lab_emulator/locals.hpp's pattern. The second lacks its last semicolon.
std::string margin_before(size_t name) {
  return " ::lab::emu::Spacer lab_before_" + std::to_string(name) + "; ";
}

std::string margin_after(const Tokens& tokens, size_t name, bool is_addressed) {
  const std::string number = std::to_string(name), text(tokens[name].text);
  return "; ::lab::emu::Spacer lab_after_" + number +
         "; if (!__builtin_is_constant_evaluated()) ::lab::emu::keep_within<decltype(" + text +
         "), " + (is_addressed ? "true" : "false") + ">(lab_before_" + number + ", " + text +
         ", lab_after_" + number + ", \"" + text + "\")";
}

bool has_any(const Tokens& tokens, Range range, std::initializer_list<std::string_view> texts) {
  for (size_t i = range.begin; i < range.end; ++i) {
    if (tokens.is_any(i, texts)) return true;
  }
  return false;
}

// For a const variable: each `name.member` in its scope. For an array, which comes with the names
// that the function declares, also each `name[i]`.
void watch_reads(Tokens& tokens, size_t name, Range scope, const std::set<size_t>* declared) {
  const std::string text(tokens[name].text);
  for (size_t i = scope.begin; i < scope.end; ++i) {
    if (!tokens.is(i, text) || tokens.is_any(i - 1, {".", "->", "::"})) continue;
    const bool may_declare = declared == nullptr || declared->contains(i) ||
                             (tokens.is_word(i - 1) && !starts_statement(tokens, i - 1));
    if (tokens.is(i + 1, ".") || (tokens.is(i + 1, "[") && !may_declare))
      tokens.replace(i, " ::lab::emu::watched(" + text + ")");
  }
}

void surround_locals(Tokens& tokens, const std::vector<Local>& locals, const Names& addressed) {
  std::set<size_t> commas, declared;
  for (const Local& local : locals) declared.insert(local.name);
  for (const Local& local : locals) {
    const bool is_addressed = local.is_bare || addressed.contains(tokens[local.name].text);
    const bool is_first = local.begin == local.type.end, is_last = local.end == local.semicolon;
    // A declaration that defines its type cannot be split.
    const bool is_shared_type = tokens.is(local.type.end - 1, "}") && !(is_first && is_last);
    if (!local.is_on_stack || local.starts_loop || is_shared_type ||
        (local.rank == 0 && !addressed.contains(tokens[local.name].text) &&
         is_plainly_scalar(tokens, local.type.end, local.name))) {
      continue;
    }
    const auto split_at = [&](size_t comma) {
      if (!commas.insert(comma).second) return;
      tokens.replace(comma, ";");
      tokens.insert_before(comma + 1, written(tokens, local.type) + " ");
    };
    if (is_first) {
      tokens.insert_before(local.type.begin, margin_before(local.name));
    } else {
      split_at(local.begin - 1);
      tokens.insert_after(local.begin - 1, margin_before(local.name));
    }
    tokens.insert_before(local.end, margin_after(tokens, local.name, is_addressed));
    if (!is_last) split_at(local.end);
    if (local.is_ordinary && has_any(tokens, local.type, {"const"}))
      watch_reads(tokens, local.name, {local.end, local.scope_end},
                  local.rank > 0 ? &declared : nullptr);
  }
}

// A parameter's place is the caller's choice, so the body gets a copy of the same name. Returns
// whether the address of a reference is taken.
bool surround_parameters(Tokens& tokens, Range parameters, size_t body, const Names& addressed) {
  Names used, typed;  // the second by decltype, whose answer the copy could change
  for (size_t i = body; i < tokens[body].partner; ++i) {
    if (tokens.is_word(i)) used.insert(tokens[i].text);
    if (tokens.is(i, "decltype") && tokens.is(i + 3, ")")) typed.insert(tokens[i + 2].text);
  }
  bool takes_address = false;
  std::string originals, copies;
  for (const Range parameter : split_at_commas(tokens, parameters)) {
    const auto [at, is_named] = find_declarator(tokens, parameter);
    const std::string name(tokens[at].text);
    if (!is_named || !used.contains(name) || typed.contains(name)) continue;
    const bool is_addressed = addressed.contains(name);
    if (has_any(tokens, {parameter.begin, at}, {"&", "&&"})) {
      takes_address = takes_address || is_addressed;
    } else if (!has_any(tokens, {parameter.begin, at}, {"...", "__grid_constant__"}) &&
               (is_addressed || !(tokens.is(at + 1, "[") || is_plainly_scalar(tokens, at, at)))) {
      const std::string type = "::lab::emu::Copy<decltype(" + name + ")>";
      const std::string original = "lab_parameter_" + std::to_string(at);
      originals.append(" auto&& ").append(original).append(" = static_cast<").append(type);
      originals.append("&&>(").append(name).append(");");
      copies.append(margin_before(at)).append(type).append(" ").append(name);
      copies.append("(static_cast<decltype(").append(original).append(")>(").append(original);
      copies.append("))").append(margin_after(tokens, at, is_addressed)).append(";");
      if (has_any(tokens, {parameter.begin, at}, {"const"}))
        watch_reads(tokens, at, {body, tokens[body].partner}, nullptr);
    }
  }
  if (!copies.empty()) {
    tokens.insert_after(body, originals + " {" + copies);
    tokens.insert_before(tokens[body].partner, "}");
  }
  return takes_address;
}

// For `[...](parameters) {`, with the ( at `open`.
std::optional<size_t> lambda_body(const Tokens& tokens, size_t open) {
  const size_t captures = tokens.is(open - 1, "__device__") ? open - 2 : open - 1;
  if (!tokens.is(open, "(") || !tokens.is(captures, "]")) return std::nullopt;
  size_t i = tokens.after(open);
  if (!tokens.is_any(i, {"{", "mutable", "->"})) return std::nullopt;
  while (!tokens.is_any(i, {"{", ";", ")", "]", "}", "=", ",", ""})) i = tokens.after(i);
  const size_t before = tokens[captures].partner - 1;
  const bool is_subscript =
      tokens.is_any(before, {"]", ")"}) || (tokens.is_word(before) && !tokens.is(before, "return"));
  return tokens.is(i, "{") && tokens.opens(i) && !is_subscript ? std::optional(i) : std::nullopt;
}

}  // namespace

void add_margins(Tokens& tokens, const Function& function, const std::vector<Local>& locals,
                 Names& address_takers) {
  const size_t body = *function.body;
  const Names addressed = find_addressed(tokens, body, address_takers);
  if (surround_parameters(tokens, function.parameters, body, addressed))
    address_takers.insert(tokens[function.name].text);
  for (size_t i = body; i < tokens[body].partner; ++i) {
    if (const auto inner = lambda_body(tokens, i))
      surround_parameters(tokens, {i + 1, tokens[i].partner}, *inner, addressed);
  }
  surround_locals(tokens, locals, addressed);
}

}  // namespace lab::rewriter
