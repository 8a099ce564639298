// What a graph means, in fp64 and a node at a time, and data on which to hold a kernel to it.
#pragma once

#include "../compiler/graph.hpp"
#include "check/call.hpp"
#include "check/random.hpp"

namespace micro {

// An input may be shorter than its array, by whole rows: those that it has then repeat. So a test
// of millions of elements needs a reference for only a few rows.
using Inputs = std::vector<Values>;

// Normally distributed, with at most `most_rows` rows each.
Inputs random_inputs(const Tensor& graph, int most_rows, lab::Random& random);

// The result for as many rows as the inputs have. Each bound is the error that the operands'
// errors can cause, plus the node's own rounding.
std::vector<lab::Expected> evaluate(const Tensor& graph, const Inputs& inputs);

// The inputs at full size, and then an output that must match the rows of `expected` in turn.
lab::Call make_call(const Tensor& graph, const Inputs& inputs, std::vector<lab::Expected> expected);

}  // namespace micro
