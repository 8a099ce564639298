#include "check/random.hpp"

#include <cmath>
#include <random>

#include "platform/parallel.hpp"

namespace lab {
namespace {

// SplitMix64, whose nth number can be had without the ones before it. The standard library's
// distributions differ between its implementations.
constexpr uint64_t kStep = 0x9e3779b97f4a7c15;

uint64_t mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

double fraction(uint64_t bits) { return (double(uint32_t(bits)) + 0.5) * 0x1p-32; }

template <class T, class FromBits>
std::vector<T> generate(size_t count, uint64_t start, FromBits from_bits) {
  std::vector<T> values(count);
  parallel_runs(count, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) values[i] = T(from_bits(mix(start + i * kStep)));
  });
  return values;
}

}  // namespace

uint64_t Random::next() { return mix(state_ += kStep); }

std::vector<float> Random::uniform(size_t count, float low, float high) {
  return generate<float>(
      count, next(), [=](uint64_t bits) { return low + (double(high) - low) * fraction(bits); });
}

std::vector<float> Random::normal(size_t count, float mean, float deviation) {
  return generate<float>(count, next(), [=](uint64_t bits) {
    const double radius = std::sqrt(-2 * std::log(fraction(bits)));
    return mean + deviation * radius * std::cos(2 * M_PI * fraction(bits >> 32));
  });
}

std::vector<float> Random::integers(size_t count, int most) {
  return generate<float>(count, next(), [=](uint64_t bits) {
    const int size = 1 + int(fraction(bits) * most);
    return bits >> 63 != 0 ? size : -size;
  });
}

std::vector<unsigned char> Random::bytes(size_t count) {
  return generate<unsigned char>(count, next(), [](uint64_t bits) { return bits; });
}

uint64_t fresh_seed() { return std::random_device()() % 1'000'000; }

}  // namespace lab
