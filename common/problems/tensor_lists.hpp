// Lists of tensors, for the problem and the exercises of lecture 06.
#pragma once

#include "check/problem.hpp"

namespace lab {

// An argument that reaches `solve` as a `const size_t*` into host memory. The call does not own the
// array: let a reference function hold on to it.
struct HostSizes {
  const size_t* first;
  explicit operator double() const { return double(reinterpret_cast<uintptr_t>(first)); }
};

// `count` sizes from 0 to `most`. The first is `most`, and every fifth is empty. They depend on the
// arguments alone, as the size of an array must.
std::vector<size_t> ragged_sizes(int64_t count, int64_t most);

// Tensors that lie in one array, with unused elements between them, which must stay as they are.
struct ScatteredTensors {
  ScatteredTensors(int64_t count, int64_t most);
  // The tensor that an element belongs to, or -1.
  std::vector<int> owner;
  std::vector<size_t> starts, sizes;
};

}  // namespace lab
