// Sharing n things among ranks, when their number may not divide n.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

namespace lab {

constexpr int kMostRanks = 8;  // in one process

struct Piece {
  size_t first, count;
};

// The first n % ranks pieces hold one more than the others. With n < ranks, some are empty.
constexpr Piece piece_of(size_t n, int ranks, int index) {
  const size_t even = n / ranks, longer = n % ranks, i = index;
  return {i * even + (i < longer ? i : longer), even + (i < longer ? 1 : 0)};
}

// The numbers of ranks that a program's arguments ask for; 4 if there are none.
inline std::vector<int> rank_counts(int argc, char** argv) {
  std::vector<int> counts;
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    if (word.size() != 1 || word[0] < '1' || word[0] > '0' + kMostRanks)
      throw std::invalid_argument("there can be 1 to 8 ranks, not `" + word + "`");
    counts.push_back(word[0] - '0');
  }
  return counts.empty() ? std::vector<int>{4} : counts;
}

}  // namespace lab
