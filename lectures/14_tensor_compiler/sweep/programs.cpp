#include "programs.hpp"

#include "../compiler/lower.hpp"

namespace micro {

Tensor softmax(const Tensor& x) {
  const Tensor raised = exp(x - row_max(x));
  return raised * (1 / row_sum(raised));
}

Tensor layer_norm(const Tensor& x, const Tensor& gain, const Tensor& bias) {
  const auto cols = float(x.node->array.cols);
  const Tensor centred = x - row_sum(x) / cols;
  return centred * rsqrt(row_sum(centred * centred) / cols + 1e-5F) * gain + bias;
}

Tensor gelu(const Tensor& x) {
  return 0.5F * x * (1 + tanh(0.7978845608F * (x + 0.044715F * x * x * x)));
}

namespace {

constexpr int kThreads = 256;

Builder start(const std::string& name, const Array& x, int64_t blocks) {
  return {name, {x, {"out", x.type, x.rows, x.cols}}, blocks, kThreads};
}

// A row takes as many blocks as it needs, since one block cannot have more than 1,024 threads.
Kernel exp_by_thread(const Array& x) {
  const int pieces = (x.cols - 1) / kThreads + 1;
  Builder b = start("exp", x, int64_t{x.rows} * pieces);
  const Value block = b.block(), each_row = b.integer(pieces);
  const Value row = b.apply(Function::Div, {block, each_row});
  const Value piece = b.apply(Function::Sub, {block, b.apply(Function::Mul, {row, each_row})});
  const Value column =
      b.apply(Function::Add, {b.apply(Function::Mul, {piece, b.integer(kThreads)}), b.thread()});
  b.when(b.apply(Function::Less, {column, b.integer(x.cols)}),
         [&] { b.store(row, column, {b.apply(Function::Exp, b.load(0, row, column))}); });
  return b.finish();
}

Kernel exp_by_block(const Array& x) {
  Builder b = start("exp-block", x, x.rows);
  const Value row = b.block(), first = b.thread();
  b.range(first, b.integer(x.cols), kThreads, [&](Value column) {
    b.store(row, column, {b.apply(Function::Exp, b.load(0, row, column))});
  });
  return b.finish();
}

Value shared_tree(Builder& b, Function function, Value mine) {
  const Value tree = b.shared(kThreads), t = b.thread();
  b.shared_store(tree, t, mine);
  for (int half = kThreads / 2; half >= 1; half /= 2) {
    b.barrier();  // this step reads what other threads wrote in the last one
    const Value stride = b.integer(half);
    b.when(b.apply(Function::Less, {t, stride}), [&] {
      const Value other = b.shared_load(tree, b.apply(Function::Add, {t, stride}));
      b.shared_store(tree, t, b.apply(function, {b.shared_load(tree, t), other}));
    });
  }
  b.barrier();  // every thread reads the root
  return b.shared_load(tree, b.integer(0));
}

Value shuffles(Builder& b, Function function, Value mine) { return b.block_reduce(function, mine); }

Kernel three_passes(const std::string& name, const Array& x,
                    Value (*across_block)(Builder&, Function, Value)) {
  Builder b = start(name, x, x.rows);
  const Value row = b.block(), first = b.thread(), cols = b.integer(x.cols);
  const auto score = [&](Value column) { return b.load(0, row, column)[0]; };
  const auto reduce = [&](Function function, const std::function<Value(Value)>& term) {
    const Value mine = b.accumulator(function);
    b.range(first, cols, kThreads, [&](Value column) { b.accumulate(mine, term(column)); });
    return across_block(b, function, b.read(mine));
  };

  const Value top = reduce(Function::Max, score);
  const auto raised = [&](Value column) {
    return b.apply(Function::Exp, {b.apply(Function::Sub, {score(column), top})});
  };
  const Value total = reduce(Function::Add, raised);
  b.range(first, cols, kThreads, [&](Value column) {
    b.store(row, column, {b.apply(Function::Div, {raised(column), total})});
  });
  return b.finish();
}

Tensor layer_norm_of(const Tensor& x) {
  const int cols = x.node->array.cols;
  return layer_norm(x, input("gain", 1, cols), input("bias", 1, cols));
}

}  // namespace

Tensor Program::graph_for(int rows, int cols) const { return graph(input("x", rows, cols)); }

Kernel Program::kernel_for(int rows, int cols) const {
  return by_hand != nullptr ? by_hand({"x", Type::F32, rows, cols})
                            : lower(name, graph_for(rows, cols));
}

const std::vector<Program>& programs() {
  static const std::vector<Program> kAll{
      {"exp", "exp", exp, exp_by_thread},
      {"exp-block", "exp", exp, exp_by_block},
      {"softmax", "softmax", softmax},
      {"ssa-softmax", "softmax", softmax,
       [](const Array& x) { return three_passes("ssa-softmax", x, shared_tree); }},
      {"ssa-softmax-reduce", "softmax", softmax,
       [](const Array& x) { return three_passes("ssa-softmax-reduce", x, shuffles); }},
      {"layer-norm", "layer norm", layer_norm_of, nullptr, false},
      {"gelu", "gelu", gelu, nullptr, false},
  };
  return kAll;
}

}  // namespace micro
