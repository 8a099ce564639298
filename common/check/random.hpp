// Seeded inputs. A seed gives the same numbers with every compiler and any number of cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace lab {

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next();
  uint64_t below(uint64_t limit) { return next() % limit; }

  // Uniform, using the whole mantissa.
  std::vector<float> uniform(size_t count, float low = -1, float high = 1);
  std::vector<float> normal(size_t count, float mean = 0, float deviation = 1);
  // Whole numbers from -most to most, never 0. They add up exactly in any order, so one lost
  // element shows however many there are.
  std::vector<float> integers(size_t count, int most = 8);
  std::vector<unsigned char> bytes(size_t count);

 private:
  uint64_t state_;
};

uint64_t fresh_seed();

}  // namespace lab
