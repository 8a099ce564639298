#include "fuse.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace micro {
namespace {

// Follows operands back until it meets values that are the same along the whole row.
void gather(const Node* node, Nodes& pass) {
  if (node->array.cols == 1 || std::find(pass.begin(), pass.end(), node) != pass.end()) return;
  for (const auto& operand : node->operands) gather(operand.get(), pass);
  pass.push_back(node);
}

}  // namespace

std::vector<Step> fuse(const Tensor& result) {
  std::vector<Step> steps;
  for (const Node* node : in_order(result)) {
    if (node->array.cols != 1 && node != result.node.get()) continue;
    Nodes pass;
    gather(node->kind == Node::Kind::Reduce ? node->operands[0].get() : node, pass);
    // With every load issued before the first is used, they wait for memory together.
    std::stable_partition(pass.begin(), pass.end(),
                          [](const Node* one) { return one->kind == Node::Kind::Input; });
    steps.push_back({node, pass});
  }
  return steps;
}

std::string print_fusion(const Tensor& result) {
  const Nodes order = in_order(result);
  std::string text;
  for (const Step& step : fuse(result)) {
    if (step.pass.empty()) continue;
    text += "a pass computes";
    for (const Node* node : step.pass) text += " " + label(order, node);
    const bool reduces = step.result->kind == Node::Kind::Reduce;
    text +=
        fmt::format(", and {} {}\n", reduces ? "reduces to" : "stores", label(order, step.result));
  }

  int launches = 0;
  double apart = 0, fused = result.node->array.bytes();
  for (const Node* node : order) {
    if (node->kind == Node::Kind::Input) fused += node->array.bytes();
    if (node->operands.empty()) continue;
    ++launches;
    apart += node->array.bytes();
    for (const auto& operand : node->operands)
      apart += operand->kind == Node::Kind::Constant ? 0 : operand->array.bytes();
  }
  return text + fmt::format("1 launch and {:.0f} bytes, in place of {} and {:.0f}\n", fused,
                            launches, apart);
}

}  // namespace micro
