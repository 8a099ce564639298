#include "grading/rubric.hpp"

#include "../collective.hpp"

using namespace lab;
using namespace lab::rubric;

namespace {

Expected owners_value(std::span<const float> before, int ranks, size_t n, int, size_t i) {
  int owner = 0;
  while (!piece_holds(n, ranks, owner, i)) ++owner;
  return exactly(before[owner * n + i]);
}

const Problem kAllGather =
    collective_problem("all_gather", owners_value, [](int64_t ranks, int64_t n) {
      return Allowance{
          .neighbours_only = true, .rounds = ranks / 2, .total_bytes = 4 * n * (ranks - 1)};
    });

}  // namespace

TEST_CASE("gives every rank every piece" * points(4)) {
  expect_right(kAllGather, cases({{1, 1}, {2, 2}, {3, 7}, {4, 3}, {5, 65}, {6, 6}, {8, 33}}));
}

TEST_CASE("sends only to neighbours, once, in half the rounds" * points(4)) {
  expect_right(kAllGather, cases({{2, 7}, {4, 9}, {7, 16}, {8, 33}}, kCounted));
}

TEST_CASE("is free of races and bad accesses" * points(2)) { expect_no_findings(); }
