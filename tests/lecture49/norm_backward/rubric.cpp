#include "grading/rubric.hpp"
#include "problems/backward.hpp"

using namespace lab;
using namespace lab::rubric;

const Problem kNorm{
    .name = "norm_backward",
    .signature =
        "void solve(const float* x, const float* gain, const float* dy, float* dx, "
        "float* dgain, float* dbias, int rows, int cols)",
    .dimensions = {"rows", "cols"},
    .make = make_fp32_norm_backward,
    .gpu_size = {16'384, 768},
};

TEST_CASE("is right on one row" * points(3)) {
  expect_right(kNorm, cases({{1, 7}, {1, 1}, {1, 65}, {1, 1025}}) + cases({{1, 40}}, "tiny") +
                          cases({{1, 130}}, "far from zero"));
}

TEST_CASE("adds up the gain's and the bias's gradients over the rows" * points(3)) {
  expect_right(kNorm, cases({{2, 7}, {67, 33}, {3, 768}}));
  expect_any_size(kNorm, {.large = {1100, 40}, .huge = {66'000, 3}});
}

TEST_CASE("is free of races and bad accesses" * points(2)) { expect_no_findings(); }

TEST_CASE("makes few atomics" * points(2)) {
  expect_at_most(measure(kNorm, {{256, 64}}), &Counters::global_atomics, 4096,
                 "Let a thread add up many rows of one column before it touches dgain and dbias.");
}
