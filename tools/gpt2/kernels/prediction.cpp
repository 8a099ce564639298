#include "gpt2/kernels/prediction.hpp"

#include <fmt/format.h>

namespace lab::capstone {

Prediction::Prediction(const Memory& memory, const Forecast& forecast, size_t budget,
                       Random& random)
    : memory_(memory) {
  constexpr size_t kRuns = 4;
  const auto predict = [&](size_t first, size_t count) {
    for (size_t part = first; part < first + count; ++part) forecast.predict(part, *this);
  };
  const size_t affordable = budget / forecast.cost;
  if (forecast.parts <= affordable + 2) {
    predict(0, forecast.parts);
    return;
  }
  predict(0, 1);
  const size_t run = (affordable + kRuns - 1) / kRuns;
  for (size_t i = 0; i < kRuns; ++i) predict(random.below(forecast.parts - run), run);
  predict(forecast.parts - 1, 1);
}

std::span<const float> Prediction::row(Matrix array, size_t index) {
  constexpr size_t kFetched = 4096;  // floats at a time, or else one row
  const size_t cols = array.cols, together = std::max<size_t>(kFetched / cols, 1);
  const size_t first = index / together * together;
  const float* const start = array.data + first * cols;
  const size_t count = std::min(together, array.rows - first) * cols;
  std::vector<float>& fetched = floats_[{start, count}];
  if (fetched.empty()) fetched = memory_.download(start, count);
  return std::span(fetched).subspan((index - first) * cols, cols);
}

int Prediction::at(Indices array, size_t index) {
  std::vector<int>& fetched = ints_[array.data];
  if (fetched.empty()) fetched = memory_.download(array.data, array.count);
  return fetched.at(index);
}

void Prediction::expect(const char* name, Matrix array, size_t row, size_t col, Estimate estimate) {
  claims_.push_back({name, array, {}, row, col, estimate});
}

void Prediction::expect(const char* name, Indices array, size_t index, int value) {
  claims_.push_back({name, {}, array, 0, index, {double(value), 0}});
}

std::string Prediction::first_miss() {
  // Hundreds of times what fp32 loses in any order, so that no right answer is blamed. The floor
  // is for a card that flushes tiny numbers to zero.
  constexpr double kShare = 2e-4, kFloor = 1e-30;
  floats_.clear();
  ints_.clear();
  for (const Claim& claim : claims_) {
    const double got = claim.indices.data != nullptr ? double(at(claim.indices, claim.col))
                                                     : row(claim.array, claim.row)[claim.col];
    const auto [wanted, size] = claim.estimate;
    // Where the inputs were spoilt already, this call is not to blame.
    if (!std::isfinite(float(wanted + size)) || std::abs(got - wanted) <= kShare * size + kFloor)
      continue;
    return fmt::format("{}[{}][{}] is {:.7g}, and should be {:.7g}.", claim.name, claim.row,
                       claim.col, got, wanted);
  }
  return "";
}

}  // namespace lab::capstone
