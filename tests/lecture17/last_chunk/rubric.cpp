#include "grading/rubric.hpp"

#include "../collective.hpp"

using namespace lab;
using namespace lab::rubric;

namespace {

const Problem kPipelined =
    collective_problem("broadcast", first_ranks_array, [](int64_t ranks, int64_t n) {
      return Allowance{.neighbours_only = true, .total_bytes = 4 * n * (ranks - 1)};
    });

}  // namespace

TEST_CASE("delivers a partial last chunk" * points(4)) {
  expect_right(kPipelined, cases({{1, 1}, {2, 32}, {2, 1}, {2, 65}}));
}

TEST_CASE("reaches the end of a long line" * points(4)) {
  expect_right(kPipelined, cases({{3, 16}, {8, 64}}, kCounted));
}

TEST_CASE("does both at once, with no bad accesses" * points(2)) {
  expect_right(kPipelined, cases({{5, 7}, {7, 33}}, kCounted));
  expect_no_findings();
}
