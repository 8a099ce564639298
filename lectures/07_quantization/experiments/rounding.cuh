// What the experiments share: the same data on every machine, absmax rounding, and an error
// measure.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

// Close to normal, with deviation 1. The standard fixes this generator, but not its distributions.
inline std::vector<float> bell_curve(size_t count, unsigned seed) {
  std::mt19937 bits(seed);
  std::vector<float> values(count, -6);
  for (float& value : values) {
    for (int i = 0; i < 12; ++i) value += float(bits() >> 16) / 65536;
  }
  return values;
}

// Codes from -most to most, with one scale for each run of `group` values.
template <class Scale>
struct Rounded {
  Rounded(const std::vector<float>& values, size_t group, int most) : group(group) {
    for (size_t first = 0; first < values.size(); first += group) {
      const auto [low, high] = std::minmax_element(&values[first], &values[first] + group);
      const float scale = scales.emplace_back(std::max(-*low, *high) / float(most));
      for (size_t i = first; i < first + group; ++i) {
        codes.push_back(int8_t(std::clamp<long>(std::lrint(values[i] / scale), -most, most)));
      }
    }
  }

  // The scales again, repeated so that there is one for each `run` values.
  [[nodiscard]] std::vector<Scale> scale_for_each(size_t run) const {
    std::vector<Scale> repeated;
    for (size_t i = 0; i < codes.size(); i += run) repeated.push_back(scales[i / group]);
    return repeated;
  }

  size_t group;
  std::vector<int8_t> codes;
  std::vector<Scale> scales;
};

// How far `got` is from the exact product of one token and the weights, relative to its length.
template <class T>
double percent_error(const T* got, const float* token, const std::vector<float>& weights,
                     size_t k) {
  double wrong = 0, whole = 0;
  for (size_t row = 0; row < weights.size() / k; ++row) {
    double exact = 0;
    for (size_t j = 0; j < k; ++j) exact += double(token[j]) * weights[row * k + j];
    wrong += std::pow(float(got[row]) - exact, 2);
    whole += exact * exact;
  }
  return 100 * std::sqrt(wrong / whole);
}
