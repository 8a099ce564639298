// The SSA form as text.
#include <fmt/format.h>

#include "ssa.hpp"

namespace micro {
namespace {

std::string list(const std::vector<Value>& values, size_t first = 0) {
  std::string text;
  for (size_t i = first; i < values.size(); ++i)
    text += fmt::format("{}%{}", i > first ? ", " : "", values[i].id);
  return text;
}

std::string spell(const Kernel& kernel, const Instruction& one) {
  const std::string operands = list(one.operands);
  const std::string_view function = info_of(one.function).name;
  const auto element = [&] {
    return fmt::format("{}[%{}, %{}]", kernel.arrays[one.array].name, one.operands[0].id,
                       one.operands[1].id);
  };
  switch (one.op) {
    case Op::Constant:
      return fmt::format("{} {}", name_of(kernel.types[one.results[0].id]), one.number);
    case Op::Thread: return "thread";
    case Op::Block: return "block";
    case Op::Apply: return fmt::format("{} {}", function, operands);
    case Op::Select: return "select " + operands;
    case Op::Load:
      return "load " + element() + (one.operands.size() > 2 ? " if " : "") + list(one.operands, 2);
    case Op::Store: return "store " + element() + ", " + list(one.operands, 2);
    case Op::Range: return fmt::format("range {} step {}", operands, one.number);
    case Op::If: return "if " + operands;
    case Op::Accumulator: return fmt::format("accumulator {}", function);
    case Op::Accumulate: return "accumulate " + operands;
    case Op::Read: return "read " + operands;
    case Op::Shared: return fmt::format("shared {}", one.number);
    case Op::SharedLoad: return "shared_load " + operands;
    case Op::SharedStore: return "shared_store " + operands;
    case Op::Barrier: return "barrier";
    case Op::WarpReduce: return fmt::format("warp_reduce {} {}", function, operands);
    case Op::BlockReduce: return fmt::format("block_reduce {} {}", function, operands);
  }
  throw Error("an instruction is of no known kind");
}

std::string print_body(const Kernel& kernel, const std::vector<Instruction>& body,
                       const std::string& indent) {
  std::string text;
  for (const Instruction& one : body) {
    text +=
        indent + list(one.results) + (one.results.empty() ? "" : " = ") + spell(kernel, one) + "\n";
    text += print_body(kernel, one.body, indent + "  ");
  }
  return text;
}

}  // namespace

std::string print(const Kernel& kernel) {
  std::string text =
      fmt::format("kernel {}, {} x {} threads\n", kernel.name, kernel.blocks, kernel.threads);
  for (const Array& array : kernel.arrays)
    text += fmt::format("  {}: {}\n", array.name, array.describe());
  return text + print_body(kernel, kernel.body, "  ");
}

}  // namespace micro
