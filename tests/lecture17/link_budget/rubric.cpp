#include "grading/rubric.hpp"

#include "../collective.hpp"

using namespace lab;
using namespace lab::rubric;

namespace {

const Problem kSpread =
    collective_problem("broadcast", first_ranks_array, [](int64_t ranks, int64_t n) {
      return Allowance{.link_bytes = 8 * ((n + ranks - 1) / ranks)};
    });

}  // namespace

TEST_CASE("is still right" * points(2)) {
  expect_right(kSpread, cases({{1, 1}, {2, 7}, {3, 65}, {5, 3}, {8, 33}}));
}

TEST_CASE("is free of races and bad accesses" * points(2)) { expect_no_findings(); }

TEST_CASE("puts at most two pieces on any link" * points(6)) {
  expect_right(kSpread, cases({{8, 1000}, {4, 1001}, {7, 100}}, kCounted));
}
