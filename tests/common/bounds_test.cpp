// The error bounds must pass every honest answer, and fail the usual cheats.
#include <algorithm>
#include <bit>
#include <numeric>

#include "check/compare.hpp"
#include "check/judge.hpp"
#include "support/lab.hpp"

namespace lab::test {
namespace {

float tree_sum(std::span<const float> values) {
  const size_t half = values.size() / 2;
  return half == 0 ? values[0] : tree_sum(values.first(half)) + tree_sum(values.subspan(half));
}

float to_half_precision(float x) {
  return std::bit_cast<float>((std::bit_cast<uint32_t>(x) + 0x1000) & ~0x1fffU);
}

Expected bound_for(const std::vector<float>& values) {
  Sum sum;
  for (const float x : values) sum.add(x);
  return sum.expected();
}

// Whether some case of the problem refuses a float output made by `spoil` from the right one.
bool some_case_refuses(const Problem& problem, const std::function<float(float)>& spoil) {
  for (const Instance& instance : instantiate(problem, problem.cases, 1)) {
    for (const Argument& output : instance.call.arguments()) {
      if (!output.reference) continue;
      std::vector<float> got(output.count);
      for (size_t i = 0; i < got.size(); ++i) got[i] = spoil(float(output.reference(i).value));
      if (!compare(output, got.data(), 0xff).right()) return true;
    }
  }
  return false;
}

Comparison compare_matrix(const std::function<float(size_t)>& got, int64_t rows = 8,
                          int64_t columns = 40) {
  Call call;
  const Argument& output = call.output<float>("c", {rows, columns}, [](size_t i) {
    return Expected{double(i + 1), 0.25};
  });
  std::vector<float> values(output.count);
  for (size_t i = 0; i < values.size(); ++i) values[i] = got(i);
  return compare(output, values.data(), 0xff);
}

const float kUnwritten = std::bit_cast<float>(~0U);

}  // namespace

TEST_SUITE("library") {
  TEST_CASE("sequential, tree and shuffled sums use at most half of the bound") {
    Random random(1);
    for (const size_t n : {1, 2, 7, 65, 1000, 4099, 65'536}) {
      for (int round = 0; round < 40; ++round) {
        std::vector<float> values = random.uniform(n, round % 2 == 0 ? -1.0F : 0.0F, 1);
        Expected half = bound_for(values);
        half.bound /= 2;
        REQUIRE(half.accepts(tree_sum(values)));
        REQUIRE(half.accepts(std::accumulate(values.begin(), values.end(), 0.0F)));
        for (size_t i = 1; i < n; ++i) std::swap(values[i], values[random.below(i + 1)]);
        REQUIRE(half.accepts(std::accumulate(values.begin(), values.end(), 0.0F)));
      }
    }
  }

  TEST_CASE("the reference does not stick at 2^24") {
    Sum sum;
    for (int i = 0; i < 17'000'000; ++i) sum.add(1.0F);
    CHECK(sum.total() == 17'000'000);
  }

  TEST_CASE("zeros, NaN and half precision fail where the fp32 answer passes") {
    for (const char* name : {"sum", "softmax", "mlp", "matmul"}) {
      INFO(std::string(name));
      const Problem& problem = find_problem(name);
      CHECK_FALSE(some_case_refuses(problem, [](float x) { return x; }));
      CHECK(some_case_refuses(problem, [](float) { return 0.0F; }));
      CHECK(some_case_refuses(problem, [](float) { return NAN; }));
      CHECK(some_case_refuses(problem, to_half_precision));
    }
  }

  TEST_CASE("a truncated pixel may differ only on an edge") {
    CHECK(truncated(12.5).accepts(12));
    CHECK_FALSE(truncated(12.5).accepts(13));
    CHECK_FALSE(truncated(12.999).accepts(13));
    CHECK_FALSE(truncated(13.001).accepts(12));
    CHECK(truncated(13.0).accepts(12));
    CHECK(truncated(13.0).accepts(13));
    CHECK_FALSE(truncated(13.0).accepts(14));
  }

  TEST_CASE("a wrong answer is shown, and its pattern named") {
    const auto right = [](size_t i) { return float(i + 1); };
    const auto says = [](const Comparison& c, const char* text) {
      return contains(join(split_words(c.detail), " "), text);
    };
    CHECK(compare_matrix(right).right());
    const Comparison one =
        compare_matrix([&](size_t i) { return right(i) + (i == 85 ? 1.0F : 0.0F); });
    CHECK(one.headline == "`c` is wrong in 1 of 320 places");
    CHECK(says(one, "c[2][5]: expected 86, got 87 (4 x the bound)"));
    CHECK(says(one, ".....X....."));
    CHECK(says(compare_matrix([](size_t) { return kUnwritten; }), "The output was never written"));
    CHECK(says(compare_matrix([&](size_t i) { return i < 300 ? right(i) : kUnwritten; }),
               "Only the tail is never written"));
    CHECK(says(compare_matrix([&](size_t i) { return i < 64 ? right(i) : 0; }),
               "Only the first block"));
    CHECK(says(compare_matrix([&](size_t i) { return i % 40 < 32 ? right(i) : 0; }),
               "tail of each row"));
    CHECK(says(compare_matrix([&](size_t i) { return right(i % 8 * 40 + i / 8); }), "transposed"));
  }

  TEST_CASE("a seed fixes the data, and the second call gets other data") {
    const auto first_value = [](const Call& call) {
      return call.arguments()[0].read(call.arguments()[0].initial, 0);
    };
    const Instance a(find_problem("sum"), {{7}}, 5), same(find_problem("sum"), {{7}}, 5),
        other(find_problem("sum"), {{7}}, 6);
    CHECK(first_value(a.call) == first_value(same.call));
    CHECK(first_value(a.call) != first_value(other.call));
    CHECK(first_value(a.call) != first_value(a.again.value()));
  }
}

}  // namespace lab::test
