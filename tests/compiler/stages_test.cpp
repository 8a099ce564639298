// The graph, fusion, the SSA form and its interpreter. Nothing here compiles CUDA.
#include <doctest/doctest.h>

#include "compiler/fuse.hpp"
#include "compiler/interpret.hpp"
#include "compiler/lower.hpp"
#include "sweep/programs.hpp"
#include "sweep/reference.hpp"

namespace micro {
namespace {

template <class Action>
bool refuses(Action action, const std::string& words) {
  try {
    action();
  } catch (const Error& error) {
    const bool says_so = std::string(error.what()).find(words) != std::string::npos;
    if (!says_so) MESSAGE(std::string(error.what()));
    return says_so;
  }
  return false;
}
#define CHECK_REFUSED(expression, words) CHECK(refuses([&] { (void)(expression); }, words))

Values result_of(const Tensor& graph, const Inputs& inputs) {
  return interpret(lower("test", graph), inputs).output;
}

Builder one_block(int threads = 64) {
  return {"test", {{"x", Type::F32, 1, 8}, {"out", Type::F32, 1, 8}}, 1, threads};
}

Interpretation run_one_block(const Builder& b) { return interpret(b.finish(), {Values(8, 1)}); }

TEST_SUITE("stages") {
  TEST_CASE("small graphs give what a pencil gives") {
    const Tensor x = input("x", 2, 3);
    const Values values{1, -2, 4, -3, -6, -1};
    CHECK(result_of(row_sum(x), {values}) == Values{3, -10});
    CHECK(result_of(row_max(x), {values}) == Values{4, -1});
    CHECK(result_of(x - row_min(x), {values}) == Values{3, 0, 6, 3, 0, 5});
    CHECK(result_of(maximum(-x, 0) / 2, {values}) == Values{0, 1, 0, 1.5, 3, 0.5});
    CHECK(result_of(input("a", 2, 1) * input("b", 1, 3), {{2, -1}, {1, 2, 3}}) ==
          Values{2, 4, 6, -1, -2, -3});
    CHECK(result_of(row_sum(broadcast(row_max(x), 2, 5)), {values}) == Values{20, -5});
  }

  TEST_CASE("a half type rounds at a cast and at the store, and nowhere else") {
    const Tensor x = input("x", 1, 2), h = input("h", 1, 1, Type::F16);
    CHECK(result_of(cast(cast(x, Type::F16), Type::F32), {{2049, 2051}}) == Values{2048, 2052});
    CHECK(result_of(cast(x, Type::BF16) * x, {{257, 259}}) == Values{256 * 257, 260 * 259});
    CHECK(result_of(h + 1, {{2048}}) == Values{2048});
    CHECK(result_of(h + 1 + 1, {{2048}}) == Values{2050});
    CHECK((2 * h).node->array.type == Type::F16);
    CHECK((h * cast(h, Type::BF16)).node->array.type == Type::F32);
  }

  TEST_CASE("a graph that makes no sense is refused, with the reason") {
    const Tensor x = input("x", 4, 8);
    CHECK_REFUSED(x + input("y", 4, 7), "shape mismatch in `add`: f32[4, 8] and f32[4, 7]");
    CHECK_REFUSED(row_max(x) * input("y", 3, 8), "f32[4, 1] and f32[3, 8]");
    CHECK_REFUSED(broadcast(x, 4, 16), "cannot broadcast f32[4, 8] to [4, 16]");
    CHECK_REFUSED(input("x", 0, 8), "each side must be from 1");
    CHECK_REFUSED(input("x", 4, -1), "each side must be from 1");
    CHECK_REFUSED(input("a b", 1, 1), "no name for an array");
    CHECK_REFUSED(cast(x, Type::Int), "cannot be cast to int");
    CHECK_REFUSED(reduce(Function::Div, x), "`div` cannot reduce");
    CHECK_REFUSED(lower("test", x + input("x", 4, 8)), "two arrays are called `x`");
    CHECK_REFUSED(result_of(x, {{1, 2}}), "but has 2 values");
  }

  TEST_CASE("only a reduction starts a new pass") {
    const auto passes = [](const Tensor& graph) {
      const std::vector<Step> steps = fuse(graph);
      return std::count_if(steps.begin(), steps.end(),
                           [](const Step& step) { return !step.pass.empty(); });
    };
    const Tensor x = input("x", 4, 8);
    CHECK(passes(gelu(x)) == 1);
    CHECK(passes(softmax(x)) == 3);
    CHECK(passes(layer_norm(x, input("gain", 1, 8), input("bias", 1, 8))) == 3);
  }

  TEST_CASE("a row is read once if registers can hold it, and once a pass if not") {
    const auto count = [](int cols) {
      return interpret(lower("test", softmax(input("x", 1, cols))), {Values(cols)});
    };
    for (const int cols : {7, 768, 4095, 16'384}) CHECK(count(cols).bytes == 8U * cols);
    CHECK(count(16'388).bytes == 16U * 16'388);
    // Five for each element, two reductions over 32 lanes, and each lane's reciprocal.
    CHECK(count(512).flops == 5 * 512 + 2 * 31 + 32);
  }

  TEST_CASE("every program agrees with the reference, and zeros do not") {
    lab::Random random(1);
    for (const Program& program : programs()) {
      for (const int cols : {1, 33, 768, 1025, 4099}) {
        INFO(program.name, " at ", cols);
        const Tensor graph = program.graph_for(2, cols);
        const Inputs inputs = random_inputs(graph, 2, random);
        const auto expected = evaluate(graph, inputs);
        const Values got = interpret(program.kernel_for(2, cols), inputs).output;
        const auto accepts = [](const lab::Expected& one, double x) { return one.accepts(x); };
        CHECK(std::equal(expected.begin(), expected.end(), got.begin(), got.end(), accepts));
        CHECK_FALSE(
            std::equal(expected.begin(), expected.end(), Values(got.size()).begin(), accepts));
      }
    }
  }

  TEST_CASE("hand-written SSA prints as it was built") {
    Builder b = one_block();
    const Value row = b.block(), first = b.thread(), total = b.accumulator(Function::Add);
    b.range(first, b.integer(8), 64,
            [&](Value column) { b.accumulate(total, b.load(0, row, column)[0]); });
    const Value sum = b.block_reduce(Function::Add, b.read(total));
    const Value is_first = b.apply(Function::Less, {first, b.integer(1)});
    const Value mine = b.select(is_first, sum, b.real(0.5));
    b.when(b.apply(Function::Less, {first, b.integer(8)}), [&] { b.store(row, first, {mine}); });
    CHECK(run_one_block(b).output == Values{8, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5});
    CHECK(print(b.finish()) == R"(kernel test, 1 x 64 threads
  x: f32[1, 8]
  out: f32[1, 8]
  %0 = block
  %1 = thread
  %2 = accumulator add
  %3 = int 8
  %4 = range %1, %3 step 64
    %5 = load x[%0, %4]
    accumulate %2, %5
  %6 = read %2
  %7 = block_reduce add %6
  %8 = int 1
  %9 = less %1, %8
  %10 = f32 0.5
  %11 = select %9, %7, %10
  %12 = int 8
  %13 = less %1, %12
  if %13
    store out[%0, %1], %11
)");
  }

  TEST_CASE("the builder refuses ill-formed SSA") {
    Builder b = one_block();
    const Value t = b.thread();
    Value inner{};
    b.range(t, t, 1, [&](Value index) { inner = index; });
    CHECK_REFUSED(b.load(0, t, inner), "outside the body that made it");
    CHECK_REFUSED(b.apply(Function::Exp, {t}), "has type int, where f32 is needed");
    CHECK_REFUSED(b.apply(Function::Neg, {b.accumulator(Function::Add)}), "has type accumulator");
    CHECK_REFUSED(b.load(0, t, t, 3), "cannot be accessed 3 at a time");
    CHECK_REFUSED(b.range(t, t, 0, [](Value) {}), "would never end");
    CHECK_REFUSED(b.shared(20'000), "48 KiB");
    CHECK_REFUSED(one_block(2048), "not 2048 threads");
  }

  TEST_CASE("the interpreter finds bad indices and split barriers") {
    Builder unguarded = one_block();
    unguarded.load(0, unguarded.block(), unguarded.thread());
    CHECK_REFUSED(run_one_block(unguarded), "thread 8 of block 0 is out of bounds at x[0, 8]");

    Builder askew = one_block();
    askew.load(0, askew.block(), askew.integer(2), 4);
    CHECK_REFUSED(run_one_block(askew), "misaligned");

    Builder split = one_block();
    split.when(split.apply(Function::Less, {split.thread(), split.integer(32)}),
               [&] { split.barrier(); });
    CHECK_REFUSED(run_one_block(split), "only some of 64 threads");
  }
}

}  // namespace
}  // namespace micro
