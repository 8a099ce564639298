// What some of a call's outputs should be, worked out on the host from its inputs before it runs.
//
// Each operation is held to its own inputs, so the first to be wrong is the one at fault.
#pragma once

#include <cmath>
#include <map>

#include "check/random.hpp"
#include "gpt2/data/arrays.hpp"

namespace lab::capstone {

// A sum in fp64, and the size of its terms, which tells how far rounding may move it.
struct Estimate {
  double value = 0, size = 0;

  void add(double term) { add(term, std::abs(term)); }
  void add(double term, double its_size) {
    value += term;
    size += its_size;
  }
};

class Prediction;

struct Forecast {
  size_t parts;  // that can each be predicted alone
  size_t cost;   // of one: about the floats that it reads
  std::function<void(size_t part, Prediction&)> predict;
};

class Prediction {
 public:
  // As many of the parts as `budget` pays for: the first, the last, and runs at random between.
  Prediction(const Memory& memory, const Forecast& forecast, size_t budget, Random& random);

  // For a forecast: inputs, which are fetched as they are needed, and outputs.
  std::span<const float> row(Matrix array, size_t index);
  int at(Indices array, size_t index);
  void expect(const char* name, Matrix array, size_t row, size_t col, Estimate estimate);
  void expect(const char* name, Indices array, size_t index, int value);

  // After the call: the first output that is not as predicted, in words; or nothing.
  [[nodiscard]] std::string first_miss();

 private:
  struct Claim {
    const char* name;
    Matrix array;
    Indices indices;  // if it is of these instead
    size_t row, col;
    Estimate estimate;
  };

  const Memory& memory_;
  std::vector<Claim> claims_;
  std::map<std::pair<const float*, size_t>, std::vector<float>> floats_;  // by start and length
  std::map<const int*, std::vector<int>> ints_;
};

}  // namespace lab::capstone
