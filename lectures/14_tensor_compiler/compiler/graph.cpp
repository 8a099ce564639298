#include "graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace micro {
namespace {

using Kind = Node::Kind;

bool stretches(int from, int to) { return from == to || from == 1; }

// x again, exactly, but with another shape or type. It costs nothing: the C++ compiler drops `* 1`.
Tensor relabel(const Tensor& x, const Array& array) {
  return Tensor(Node{Kind::Map, array, Function::Mul, {x.node, Tensor(1).node}});
}

void visit(const Node* node, std::set<const Node*>& seen, Nodes& order) {
  if (!seen.insert(node).second) return;
  for (const auto& operand : node->operands) visit(operand.get(), seen, order);
  order.push_back(node);
}

}  // namespace

Tensor::Tensor(float number)
    : Tensor(Node{.kind = Kind::Constant, .array = {"", Type::F32, 1, 1}, .constant = number}) {}

Tensor::Tensor(Node made) : node(std::make_shared<const Node>(std::move(made))) {}

Tensor input(const std::string& name, int rows, int cols, Type type) {
  const Array array{name, type, rows, cols};
  require_valid(array);
  return Tensor(Node{Kind::Input, array});
}

Tensor cast(const Tensor& x, Type type) {
  const Array array{"", type, x.node->array.rows, x.node->array.cols};
  if (type == Type::F32) return relabel(x, array);
  if (type != Type::F16 && type != Type::BF16)
    throw Error(fmt::format("a tensor cannot be cast to {}", name_of(type)));
  const Function rounding = type == Type::F16 ? Function::RoundF16 : Function::RoundBF16;
  return Tensor(Node{Kind::Map, array, rounding, {x.node}});
}

Tensor broadcast(const Tensor& x, int rows, int cols) {
  const Array& from = x.node->array;
  require_valid({"broadcast", from.type, rows, cols});
  if (!stretches(from.rows, rows) || !stretches(from.cols, cols)) {
    throw Error(fmt::format("cannot broadcast {} to [{}, {}]: only a side of length 1 stretches",
                            from.describe(), rows, cols));
  }
  return relabel(x, {"", from.type, rows, cols});
}

Tensor map(Function function, const std::vector<Tensor>& operands) {
  const FunctionInfo& info = info_of(function);
  if (function == Function::Less) throw Error("`less` is for SSA only: a tensor holds no bools");
  if (operands.size() != info.arity)
    throw Error(
        fmt::format("`{}` takes {} operands, not {}", info.name, info.arity, operands.size()));

  const Node &first = *operands.front().node, &last = *operands.back().node;
  const Array &a = first.array, &b = last.array;
  Node node{Kind::Map, {"", a.type, std::max(a.rows, b.rows), std::max(a.cols, b.cols)}, function};
  for (const Tensor& operand : operands) {
    const Array& own = operand.node->array;
    if (!stretches(own.rows, node.array.rows) || !stretches(own.cols, node.array.cols)) {
      throw Error(fmt::format("shape mismatch in `{}`: {} and {}; each side must be equal, or 1",
                              info.name, a.describe(), b.describe()));
    }
    node.operands.push_back(operand.node);
  }
  if (a.type != b.type && last.kind != Kind::Constant)
    node.array.type = first.kind == Kind::Constant ? b.type : Type::F32;
  return Tensor(std::move(node));
}

Tensor reduce(Function function, const Tensor& x) {
  identity_of(function);  // refuses a function that cannot reduce
  const Array& from = x.node->array;
  if (from.cols == 1) return x;
  return Tensor(Node{Kind::Reduce, {"", from.type, from.rows, 1}, function, {x.node}});
}

Nodes in_order(const Tensor& result) {
  std::set<const Node*> seen;
  Nodes order;
  visit(result.node.get(), seen, order);
  return order;
}

Nodes inputs_of(const Tensor& result) {
  Nodes inputs = in_order(result);
  std::erase_if(inputs, [](const Node* node) { return node->kind != Kind::Input; });
  return inputs;
}

std::string label(const Nodes& order, const Node* node) {
  return fmt::format("t{}", std::find(order.begin(), order.end(), node) - order.begin());
}

std::string print(const Tensor& result) {
  const Nodes order = in_order(result);
  std::string text;
  for (const Node* node : order) {
    std::string made = node->kind == Kind::Reduce ? "reduce " : "";
    made += info_of(node->function).name;
    for (const auto& operand : node->operands) made += " " + label(order, operand.get());
    if (node->kind == Kind::Input) made = "input " + node->array.name;
    if (node->kind == Kind::Constant) made = fmt::format("{}", node->constant);
    text += fmt::format("{} = {:<16} {}\n", label(order, node), made, node->array.describe());
  }
  return text;
}

}  // namespace micro
