// Holds an output against its reference, and explains a difference.
#pragma once

#include "check/call.hpp"

namespace lab {

struct Comparison {
  std::string headline;  // empty if the output is right
  std::string detail;    // indented lines
  double max_difference = 0;

  [[nodiscard]] bool right() const { return headline.empty(); }
};

// `poison` is the byte that filled the output beforehand, by which unwritten elements are known.
Comparison compare(const Argument& output, const void* got, unsigned char poison);

}  // namespace lab
