// The sizes of a problem, and the cases that it is checked on.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lab {

using Shape = std::vector<int64_t>;

// "1000", "1,000", "1e6", "64M" (binary), "2^31+5", and several joined by x: "1920x1080".
Shape parse_shape(const std::string& text);

struct Case {
  Shape shape;
  std::string data = {};  // which kind of input the problem should make; empty for its usual kind
};
using Cases = std::vector<Case>;

// cases({{1}, {7}, {65}}) + cases({{100'003}}, "integers")
Cases cases(const std::vector<Shape>& shapes, const std::string& data = "");
Cases operator+(Cases first, const Cases& second);

}  // namespace lab
