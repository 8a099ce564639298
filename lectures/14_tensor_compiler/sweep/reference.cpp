#include "reference.hpp"

#include <algorithm>
#include <map>

#include "check/narrow.hpp"

namespace micro {
namespace {

using lab::Expected;
using Row = std::vector<Expected>;

// CUDA's expf, logf, rsqrtf and tanhf are within 2 units in the last place: 4 roundings.
Expected apply(Function function, Expected a, Expected b) {
  const auto exact = info_of(function).exact;
  Expected result = lab::within_roundings(exact(a.value, b.value), 4, 0x1p-100);
  double inherited = 0;
  for (const double x : {a.value - a.bound, a.value + a.bound}) {
    for (const double y : {b.value - b.bound, b.value + b.bound})
      inherited = std::fmax(inherited, std::abs(exact(x, y) - result.value));
  }
  result.bound += inherited;
  return result;
}

Expected reduce_row(Function function, const Row& row) {
  lab::Sum sum;
  Expected result{identity_of(function), 0};
  for (const Expected& term : row) {
    sum.add(term.value);
    result = {
        info_of(function).exact(result.value, term.value),
        function == Function::Add ? result.bound + term.bound : std::max(result.bound, term.bound)};
  }
  if (function == Function::Add) result.bound += sum.expected().bound;
  return result;
}

Row evaluate_row(const Nodes& order, const Inputs& inputs, size_t row) {
  std::map<const Node*, Row> rows;
  auto next_input = inputs.begin();
  for (const Node* node : order) {
    const auto cols = size_t(node->array.cols);
    Row& own = rows[node];
    if (node->kind == Node::Kind::Constant) {
      own = {lab::exactly(node->constant)};
    } else if (node->kind == Node::Kind::Input) {
      const Values& values = *next_input++;
      for (size_t c = 0; c < cols; ++c)
        own.push_back(lab::exactly(values[(row * cols + c) % values.size()]));
    } else if (node->kind == Node::Kind::Reduce) {
      own = {reduce_row(node->function, rows[node->operands[0].get()])};
    } else {
      const Row &a = rows[node->operands.front().get()], &b = rows[node->operands.back().get()];
      for (size_t c = 0; c < cols; ++c)
        own.push_back(apply(node->function, a[c % a.size()], b[c % b.size()]));
    }
  }
  return rows[order.back()];
}

template <class Use>
void with_host_type(Type type, Use use) {
  if (type == Type::F16) return use(lab::Half(0.0));
  if (type == Type::BF16) return use(lab::Bf16(0.0));
  use(0.0F);
}

}  // namespace

Inputs random_inputs(const Tensor& graph, int most_rows, lab::Random& random) {
  Inputs inputs;
  for (const Node* node : inputs_of(graph)) {
    const Array& array = node->array;
    Values& values = inputs.emplace_back();
    for (const float x : random.normal(size_t(std::min(array.rows, most_rows)) * array.cols, 0, 2))
      values.push_back(round_to(array.type, x));
  }
  return inputs;
}

std::vector<Expected> evaluate(const Tensor& graph, const Inputs& inputs) {
  const Nodes order = in_order(graph), sources = inputs_of(graph);
  size_t rows = 1;
  for (size_t i = 0; i < sources.size(); ++i)
    rows = std::max(rows, inputs.at(i).size() / sources[i]->array.cols);

  const Type type = graph.node->array.type;
  std::vector<Expected> result;
  for (size_t row = 0; row < rows; ++row) {
    for (const Expected& value : evaluate_row(order, inputs, row)) {
      result.push_back(
          type == Type::F32
              ? value
              : apply(type == Type::F16 ? Function::RoundF16 : Function::RoundBF16, value, value));
    }
  }
  return result;
}

lab::Call make_call(const Tensor& graph, const Inputs& inputs, std::vector<Expected> expected) {
  lab::Call call;
  auto values = inputs.begin();
  for (const Node* node : inputs_of(graph)) {
    with_host_type(node->array.type, [&]<class T>(T) {
      std::vector<T> some, all;
      for (const double value : *values++) some.push_back(T(value));
      const size_t count = node->array.count();
      all.reserve(count);
      while (all.size() < count)
        all.insert(all.end(), some.begin(),
                   some.begin() + std::min(some.size(), count - all.size()));
      call.input(node->array.name, std::move(all));
    });
  }
  const Array& out = graph.node->array;
  const auto shared = std::make_shared<const Row>(std::move(expected));
  with_host_type(out.type, [&]<class T>(T) {
    call.output<T>("out", {out.rows, out.cols},
                   [shared](size_t i) { return (*shared)[i % shared->size()]; });
  });
  return call;
}

}  // namespace micro
