#include "check/narrow.hpp"
#include "check/problem.hpp"
#include "support/lab.hpp"

namespace lab::test {
namespace {

// The share of the first output's elements that would pass, were each one `spoil`ed.
double share_accepted(const std::string& name, const Case& one, double (*spoil)(double)) {
  Random random(1);
  const Call call = find_problem(name).make(one, random);
  const Argument& out =
      *std::find_if(call.arguments().begin(), call.arguments().end(),
                    [](const Argument& argument) { return argument.name == "out"; });
  size_t accepted = 0;
  for (size_t i = 0; i < out.count; ++i)
    accepted += out.reference(i).accepts(spoil(out.reference(i).value)) ? 1 : 0;
  return double(accepted) / double(out.count);
}

TEST_SUITE("library") {
  TEST_CASE("attention's bounds take its own type's rounding, but not zeros or a coarser type's") {
    const std::pair<const char*, Shape> in_fp32[] = {{"attention_fp32", {1, 1, 33, 33, 64}},
                                                     {"self_attention", {1, 7, 64, 1}},
                                                     {"ring_attention", {2, 33, 1, 64}},
                                                     {"decode", {4, 33, 64}}};
    for (const auto& [name, shape] : in_fp32) {
      CHECK(share_accepted(name, {shape}, [](double x) { return double(float(x)); }) == 1);
      CHECK(share_accepted(name, {shape}, [](double x) { return double(Half(x)); }) < 0.8);
      CHECK(share_accepted(name, {shape}, [](double) { return 0.0; }) < 0.01);
    }
    for (const char* data : {"", "scores above 200", "scores below -200"}) {
      const Case one{{1, 1, 33, 33, 64}, data};
      CHECK(share_accepted("attention", one, [](double x) { return double(Bf16(x)); }) == 1);
      CHECK(share_accepted("attention", one, [](double x) { return 1.05 * x; }) < 0.7);
      CHECK(share_accepted("attention", one, [](double) { return 0.0; }) < 0.05);
    }
  }

  TEST_CASE("attention refuses a head size that it has no kernel for") {
    Random random(1);
    CHECK_THROWS_WITH(find_problem("attention").make({{1, 1, 4, 4, 80}}, random),
                      doctest::Contains("head size of 80"));
    CHECK_THROWS_WITH(find_problem("self_attention").make({{1, 4, 128, 3}}, random),
                      doctest::Contains("3 heads do not divide"));
  }
}

}  // namespace
}  // namespace lab::test
