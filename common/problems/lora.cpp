// A linear layer with a low-rank adapter: x W' + scale * (x A') B'.
#include <array>

#include "problems/matrices.hpp"

namespace lab {
namespace {

Call make_lora(const Case& one, Random& random) {
  const int64_t tokens = one.shape[0], inputs = one.shape[1], outputs = one.shape[2],
                rank = one.shape[3];
  const double scale = random.uniform(1, 0.25F, 0.75F)[0];
  Call call;
  const auto x = call.input("x", random.uniform(tokens * inputs));
  const auto w = call.input("w", random.uniform(outputs * inputs));
  const auto a = call.input("a", random.uniform(rank * inputs));
  const auto b = call.input("b", random.uniform(outputs * rank));
  Argument& out = call.output<float>("out", {tokens, outputs}, [=](size_t i) {
    const float* token = &x[i / outputs * inputs];
    Sum sum = dot_product(token, 1, &w[i % outputs * inputs], 1, inputs);
    double inherited = 0;  // the narrow product's errors are independent, so they add in squares
    for (int64_t r = 0; r < rank; ++r) {
      const Expected narrow = dot_product(token, 1, &a[r * inputs], 1, inputs).expected();
      const double weight = scale * b[i % outputs * rank + r];
      sum.add(narrow.value * weight);
      inherited += std::pow(narrow.bound * weight, 2);
    }
    return Expected{sum.total(), sum.expected().bound + std::sqrt(inherited)};
  });
  out.most_compared = (int64_t{1} << 27) / (inputs * (rank + 1)) + 1;
  call.scalar<float>("scale", scale);
  for (size_t i = 0; i < 4; ++i)
    call.scalar<int>(std::array{"tokens", "inputs", "outputs", "rank"}[i], one.shape[i]);
  return call;
}

const ProblemRegistration kLora({
    .name = "lora",
    .statement = "Set out (tokens x outputs) to x w' + scale * (x a') b', where ' transposes. x is "
                 "tokens x inputs, w outputs x inputs, a rank x inputs and b outputs x rank.",
    .signature = "void solve(const float* x, const float* w, const float* a, const float* b, "
                 "float* out, float scale, int tokens, int inputs, int outputs, int rank)",
    .dimensions = {"tokens", "inputs", "outputs", "rank"},
    .make = make_lora,
    .cost =
        [](const Shape& size) {
          const auto m = double(size[0]), k = double(size[1]), n = double(size[2]),
                     r = double(size[3]);
          return Cost{4 * ((m + r) * (k + n) + k * n), 2 * m * (k * n + r * (k + n))};
        },
    .cases = cases({{1, 1, 1, 1}, {7, 17, 5, 3}, {65, 15, 63, 8}, {3, 33, 65, 17}}),
    .large_cases = cases({{131, 100, 197, 65}}),
    .cpu_size = {64, 64, 128, 16},
    .gpu_size = {16'384, 512, 512, 16},
});

}  // namespace
}  // namespace lab
