#include "gpt2/data/loops.hpp"

#include <cstring>

namespace lab::capstone {

std::vector<float> zeros(size_t count) { return std::vector<float>(count); }

bool all_within(std::span<const float> values, float most) {
  return std::all_of(values.begin(), values.end(),
                     [=](float value) { return std::abs(value) <= most; });
}

void transpose(std::span<const float> from, size_t rows, float* to) {
  constexpr size_t kBand = 16;  // rows, so that whole lines of the cache are written
  const size_t cols = from.size() / rows;
  for (size_t top = 0; top < rows; top += kBand) {
    const size_t end = std::min(top + kBand, rows);
    for (size_t col = 0; col < cols; ++col) {
      for (size_t row = top; row < end; ++row) to[col * rows + row] = from[row * cols + col];
    }
  }
}

template <class T>
std::vector<float> floats_in(std::string_view bytes) {
  std::vector<float> values(bytes.size() / sizeof(T));
  for (size_t i = 0; i < values.size(); ++i) {
    T value;
    std::memcpy(&value, &bytes[i * sizeof(T)], sizeof(T));
    values[i] = float(value);
  }
  return values;
}
template std::vector<float> floats_in<float>(std::string_view);
template std::vector<float> floats_in<Half>(std::string_view);
template std::vector<float> floats_in<Bf16>(std::string_view);

std::vector<Bf16> in_bf16(const std::vector<float>& values) { return narrowed<Bf16>(values); }

}  // namespace lab::capstone
