#include "grading/rubric.hpp"

using namespace lab;
using namespace lab::rubric;

namespace {

Call make_swap(const Case& one, Random& random) {
  const int64_t batch = one.shape[0], length = one.shape[1], parts = one.shape[2];
  const int64_t heads = one.shape[3], d = one.shape[4];
  const bool back = one.data == "back";
  Call call;
  const auto in = call.input("in", random.uniform(batch * length * parts * heads * d));
  const auto from_heads = [=](int64_t row) {
    const int64_t token = row / heads / parts, part = row / heads % parts;
    return ((part * batch + token / length) * heads + row % heads) * length + token % length;
  };
  const auto from_tokens = [=](int64_t row) {
    const int64_t head = row / length % heads, outer = row / length / heads;
    return ((outer % batch * length + row % length) * parts + outer / batch) * heads + head;
  };
  call.output<float>("out", back ? one.shape : Shape{parts, batch, heads, length, d},
                     [=](size_t i) {
                       const int64_t row = int64_t(i) / d;
                       return exactly(in[(back ? from_heads(row) : from_tokens(row)) * d + i % d]);
                     });
  for (size_t i = 0; const char* name : {"batch", "length", "parts", "heads", "d"})
    call.scalar<int>(name, one.shape[i++]);
  call.scalar<uint8_t>("back", back ? 1 : 0);  // the one byte of a bool
  return call;
}

const Problem kSwap{
    .name = "swap_heads",
    .signature =
        "void solve(const float* in, float* out, int batch, int length, int parts, "
        "int heads, int d, bool back)",
    .dimensions = {"batch", "length", "parts", "heads", "d"},
    .make = make_swap,
    .gpu_size = {8, 1024, 3, 12, 64},
};

const std::vector<Shape> kShapes{
    {1, 1, 1, 1, 1}, {1, 3, 1, 2, 1}, {2, 5, 3, 4, 7}, {1, 2, 3, 12, 64}, {3, 2, 1, 1, 130}};

}  // namespace

TEST_CASE("takes the heads apart" * points(3)) { expect_right(kSwap, cases(kShapes)); }

TEST_CASE("puts them back" * points(3)) {
  expect_right(kSwap, cases(kShapes, "back"));
  expect_any_size(kSwap, {.large = {2, 1100, 3, 2, 21}, .huge = {1, 66'000, 1, 2, 130}});
}

TEST_CASE("is free of races and bad accesses" * points(2)) { expect_no_findings(); }

TEST_CASE("moves whole sectors" * points(2)) {
  constexpr uint64_t kArray = 2 * 4 * 3 * 2 * 64 / 8;  // in sectors
  for (const char* direction : {"", "back"}) {
    const Counters counters = measure(kSwap, {{2, 4, 3, 2, 64}, direction});
    for (const Counter counter : {&Counters::global_load_sectors, &Counters::global_store_sectors})
      expect_at_most(counters, counter, kArray * 5 / 4,
                     "Keep neighbouring lanes on neighbouring numbers of one head.");
  }
}
