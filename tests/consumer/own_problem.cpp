// A test that states a problem of its own, and has the library judge a kernel file by it.
#include <iostream>

#include "check/judge.hpp"

namespace {

lab::Call make_reversal(const lab::Case& one, lab::Random& random) {
  const auto n = size_t(one.shape[0]);
  lab::Call call;
  const auto in = call.input("in", random.uniform(n));
  call.output<float>("out", one.shape, [=](size_t i) { return lab::exactly(in[n - 1 - i]); });
  call.scalar<int>("n", n);
  return call;
}

}  // namespace

int main(int, char** argv) {
  return lab::guarded_main([&] {
    const lab::Problem problem{.name = "reverse",
                               .signature = "void solve(const float* in, float* out, int n)",
                               .dimensions = {"n"},
                               .make = make_reversal};
    const lab::Judgement judgement =
        judge(problem, lab::KernelFile(argv[1]), lab::Target::checked(),
              instantiate(problem, lab::cases({{1}, {7}, {257}}), 1));
    std::cout << judgement.headline << '\n' << judgement.detail;
    return judgement.correct() ? 0 : 1;
  });
}
