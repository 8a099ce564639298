#include "grading/rubric.hpp"

#include <algorithm>

using namespace lab;
using namespace lab::rubric;

namespace {

Call make_reversed_chunks(const Case& one, Random& random) {
  constexpr size_t kChunk = 256;
  const auto n = size_t(one.shape[0]);
  Call call;
  const auto in = call.input("in", random.uniform(n));
  call.output<float>("out", {int64_t(n)}, [=](size_t i) {
    const size_t start = i / kChunk * kChunk;
    return exactly(in[std::min(start + kChunk, n) - 1 - (i - start)]);
  });
  call.scalar<int>("n", n);
  return call;
}

const Problem kChunks{
    .name = "event_wait",
    .signature = "void solve(const float* in, float* out, int n)",
    .dimensions = {"n"},
    .make = make_reversed_chunks,
};

}  // namespace

TEST_CASE("is right for one or two chunks" * points(1)) {
  expect_right(kChunks, cases({{1}, {7}, {256}, {257}, {512}}));
}

TEST_CASE("is right when a buffer is used again" * points(3)) {
  expect_right(kChunks, cases({{513}, {1025}, {5003}}));
}

TEST_CASE("leaves nothing to the order in which streams happen to run" * points(4)) {
  expect_no_findings();
}

// Every copy but the first can run beside a kernel: 15 of them.
TEST_CASE("still copies while a kernel runs" * points(2)) {
  expect_at_least(measure(kChunks, {{16 * 256}}), &Counters::overlaps, 6,
                  "Too much now waits for what came before it. A copy need wait only for the "
                  "kernel that last read the same buffer.");
}
