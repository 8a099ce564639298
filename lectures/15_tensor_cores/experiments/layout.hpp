// A layout, as CUTLASS's CuTe has it: a function from coordinates to an offset, made of numbers.
#pragma once

#include <string>
#include <vector>

// One coordinate's share of the offset. The coordinate is split into digits, the first the fastest:
// digit i runs up to shape[i], and moves the offset by stride[i].
struct Mode {
  int operator()(int coordinate) const {
    int offset = 0;
    for (size_t i = 0; i < shape.size(); coordinate /= shape[i++]) {
      offset += coordinate % shape[i] * stride[i];
    }
    return offset;
  }
  std::vector<int> shape, stride;
};

struct Layout {
  int operator()(int i, int j) const { return first(i) + second(j); }

  // "(4,(2,4)):(2,(1,8))"
  [[nodiscard]] std::string name() const {
    const auto list = [](const std::vector<int>& numbers) {
      std::string text;
      for (const int number : numbers) text += (text.empty() ? "" : ",") + std::to_string(number);
      return numbers.size() > 1 ? "(" + text + ")" : text;
    };
    return "(" + list(first.shape) + "," + list(second.shape) + "):(" + list(first.stride) + "," +
           list(second.stride) + ")";
  }
  Mode first, second;
};
