// Local variables of device code: those that start unset, and subscripts of local arrays.
#include <map>

#include "emulator/rewriter/passes.hpp"

namespace lab::rewriter {
namespace {

// One lane sets such a variable, and all of them rightly pass it to the shuffle.
Names find_broadcast(const Tokens& tokens, size_t body) {
  Names names;
  for (size_t i = body; i < tokens[body].partner; ++i) {
    if (!tokens.is_any(i, {"__shfl_sync", "shfl"}) || !tokens.opens(i + 1)) continue;
    const auto arguments = split_at_commas(tokens, {i + 2, tokens[i + 1].partner});
    const size_t value = tokens.is(i, "shfl") ? 0 : 1;
    if (value < arguments.size()) names.insert(tokens[arguments[value].begin].text);
  }
  return names;
}

void mark_unset(Tokens& tokens, const Local& local, const Names& broadcast) {
  const std::string name(tokens[local.name].text);
  // The mark follows the whole declaration, by when `int a, b = set(a)` has set it.
  for (size_t i = local.end; i < local.semicolon; ++i) {
    if (tokens.is(i, name)) return;
  }
  const std::string call = "::lab::emu::leave_unset(" + name + ", " +
                           (broadcast.contains(name) ? "nullptr" : '"' + name + '"') + ")";
  if (local.starts_loop) {
    tokens.insert_before(local.semicolon, ", *lab_unset_" + name + " = (" + call + ", nullptr)");
  } else {
    tokens.insert_after(local.semicolon, " " + call + ";");
  }
}

// `at` names `local`: as in a[i][j], or in s.member[i].
void guard_subscript(Tokens& tokens, size_t at, const Local& local) {
  const bool declares = tokens.is_word(at - 1) && !starts_statement(tokens, at - 1);
  // `&a[n]` touches nothing, so it may lie past the end.
  if (declares || tokens.is_any(at - 1, {".", "->", "::"}) || follows_address_of(tokens, at))
    return;
  std::string array(tokens[at].text);
  size_t end = at + 1;
  if (local.rank == 0) {
    if (!tokens.is(end, ".") || !tokens.is_word(end + 1)) return;
    array.append(".").append(tokens[end + 1].text);
    end += 2;
  }
  for (size_t left = std::max<size_t>(local.rank, 1); left > 0; --left) {
    if (!tokens.is(end, "[") || !tokens.opens(end)) return;
    end = tokens.after(end);
  }
  const std::string named = "(\"" + array + "\", ";
  if (local.rank > 1) {
    tokens.insert_before(at, " lab::emu::within" + named + array + ", ");
    tokens.insert_after(end - 1, ")");
  } else {
    tokens.insert_after(tokens[end - 1].partner,
                        " ::lab::emu::subscript<decltype(" + array + ")>" + named + "(");
    tokens.insert_before(end - 1, "))");
  }
}

}  // namespace

void rewrite_locals(Tokens& tokens, size_t body, const std::vector<Local>& locals) {
  const Names broadcast = find_broadcast(tokens, body);
  std::map<std::string_view, std::vector<const Local*>> visible;  // the innermost last
  auto next = locals.begin();
  for (size_t i = body; i < tokens[body].partner; ++i) {
    if (next != locals.end() && next->name == i) {
      if (next->is_ordinary && next->is_bare) mark_unset(tokens, *next, broadcast);
      visible[tokens[i].text].push_back(&*next++);
    } else if (const auto found = visible.find(tokens[i].text); found != visible.end()) {
      std::vector<const Local*>& named = found->second;
      while (!named.empty() && named.back()->scope_end <= i) named.pop_back();
      if (!named.empty() && named.back()->is_ordinary) guard_subscript(tokens, i, *named.back());
    }
  }
}

}  // namespace lab::rewriter
