// Stage 1. An operation on a Tensor computes nothing: it adds a node to a graph.
#pragma once

#include <memory>

#include "scalar.hpp"

namespace micro {

struct Node {
  enum class Kind { Input, Constant, Map, Reduce };
  Kind kind;
  Array array;  // only an input has a name
  Function function = Function::Add;
  std::vector<std::shared_ptr<const Node>> operands = {};
  float constant = 0;
};

// A matrix. A side of length 1 stretches to match the other operand, as in NumPy.
//
// A result has its operands' type, or F32 if they differ; a number adapts to the tensor beside it.
// Values are rounded to a half type only by cast() and when the result is stored.
struct Tensor {
  Tensor(float number);
  explicit Tensor(Node made);
  std::shared_ptr<const Node> node;
};

Tensor input(const std::string& name, int rows, int cols, Type type = Type::F32);
Tensor cast(const Tensor& x, Type type);
Tensor broadcast(const Tensor& x, int rows, int cols);
Tensor map(Function function, const std::vector<Tensor>& operands);
// One value for each row: [rows, cols] becomes [rows, 1].
Tensor reduce(Function function, const Tensor& x);

inline Tensor operator-(const Tensor& x) { return map(Function::Neg, {x}); }
inline Tensor abs(const Tensor& x) { return map(Function::Abs, {x}); }
inline Tensor exp(const Tensor& x) { return map(Function::Exp, {x}); }
inline Tensor log(const Tensor& x) { return map(Function::Log, {x}); }
inline Tensor sqrt(const Tensor& x) { return map(Function::Sqrt, {x}); }
inline Tensor rsqrt(const Tensor& x) { return map(Function::Rsqrt, {x}); }
inline Tensor tanh(const Tensor& x) { return map(Function::Tanh, {x}); }
inline Tensor operator+(const Tensor& a, const Tensor& b) { return map(Function::Add, {a, b}); }
inline Tensor operator-(const Tensor& a, const Tensor& b) { return map(Function::Sub, {a, b}); }
inline Tensor operator*(const Tensor& a, const Tensor& b) { return map(Function::Mul, {a, b}); }
inline Tensor operator/(const Tensor& a, const Tensor& b) { return map(Function::Div, {a, b}); }
inline Tensor maximum(const Tensor& a, const Tensor& b) { return map(Function::Max, {a, b}); }
inline Tensor minimum(const Tensor& a, const Tensor& b) { return map(Function::Min, {a, b}); }
inline Tensor row_sum(const Tensor& x) { return reduce(Function::Add, x); }
inline Tensor row_max(const Tensor& x) { return reduce(Function::Max, x); }
inline Tensor row_min(const Tensor& x) { return reduce(Function::Min, x); }

using Nodes = std::vector<const Node*>;

// Every node that the result depends on, once, after its operands.
Nodes in_order(const Tensor& result);
// Those that are inputs. A kernel takes its arrays in this order, and then the result.
Nodes inputs_of(const Tensor& result);

std::string label(const Nodes& order, const Node* node);  // "t3"
std::string print(const Tensor& result);

}  // namespace micro
