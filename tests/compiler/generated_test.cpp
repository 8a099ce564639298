// The CUDA that comes out, on the checked emulator and on a GPU if there is one.
#include <doctest/doctest.h>

#include <array>

#include "compiler/interpret.hpp"
#include "compiler/lower.hpp"
#include "device/backend.hpp"
#include "sweep/programs.hpp"
#include "sweep/reference.hpp"
#include "sweep/run.hpp"

namespace micro {
namespace {

// Each new node uses the last and any earlier one. Arguments are kept where the function is tame.
Tensor random_graph(lab::Random& random) {
  const auto any_of = [&](const auto& choices) { return choices[random.below(choices.size())]; };
  const int rows = any_of(std::array{1, 3, 5}), cols = any_of(std::array{1, 7, 64, 131, 516, 1030});
  const std::array types{Type::F32, Type::F32, Type::F16, Type::BF16};
  std::vector<Tensor> made{input("row", 1, cols, any_of(types)),
                           input("column", rows, 1, any_of(types)),
                           row_max(input("other", rows, 12, any_of(types))), 0.75F,
                           input("x", rows, cols, any_of(types))};
  for (int i = 0; i < 8; ++i) {
    const Tensor a = made.back(), b = any_of(made);
    const Type type = any_of(types);
    made.push_back(any_of(std::vector<Tensor>{
        a + b, a - b, tanh(a) * b, a / (abs(b) + 1), maximum(a, b), minimum(-a, b), exp(tanh(a)),
        log(abs(a) + 1), sqrt(abs(a) + 1), rsqrt(a * a + 1), cast(a, type), a - row_max(b),
        b - row_min(a), b + row_sum(a) / float(cols), row_max(a), broadcast(a, rows, cols)}));
  }
  return made.back();
}

// The interpreter is held to the reference here, and the generated kernel to the interpreter later.
Task against_interpreter(const Tensor& graph, lab::Random& random) {
  const Kernel kernel = lower("test", graph);
  const Inputs inputs = random_inputs(graph, graph.node->array.rows, random);
  std::vector<lab::Expected> expected = evaluate(graph, inputs);
  const Values interpreted = interpret(kernel, inputs).output;
  REQUIRE(interpreted.size() == expected.size());
  size_t wrong = 0, loose = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    wrong += expected[i].accepts(interpreted[i]) ? 0 : 1;
    loose += expected[i].bound < 0.01 * std::fmax(1, std::abs(expected[i].value)) ? 0 : 1;
    expected[i] = {interpreted[i], 2 * expected[i].bound};
  }
  CHECK_MESSAGE(wrong == 0, print(graph));
  CHECK_MESSAGE(loose <= expected.size() / 10, print(graph));
  return {[=] { return make_call(graph, inputs, expected); }, {kernel}};
}

void check_on_each_backend(const std::vector<Task>& tasks) {
  std::vector<lab::Target> targets{lab::Target::checked()};
  const lab::Backend backend = lab::Backend::choose("");
  if (backend.gpu() != nullptr) targets.push_back(lab::Target::on(*backend.gpu()));
  for (const lab::Target& target : targets) {
    const Measurements results = run(tasks, target);
    for (size_t i = 0; i < tasks.size(); ++i)
      CHECK_MESSAGE(results[i][0].fault.empty(), results[i][0].fault, print(tasks[i].kernels[0]));
  }
}

TEST_SUITE("generated") {
  TEST_CASE("seeded random graphs agree with the interpreter") {
    std::vector<Task> tasks;
    for (uint64_t seed = 1; seed <= 48; ++seed) {
      INFO("seed ", seed);
      lab::Random random(seed);
      tasks.push_back(against_interpreter(random_graph(random), random));
    }
    check_on_each_backend(tasks);
  }

  TEST_CASE("softmax, layer norm and GELU compile for each type") {
    lab::Random random(1);
    std::vector<Task> tasks;
    for (const Type type : {Type::F32, Type::F16, Type::BF16}) {
      const Tensor x = input("x", 3, 772, type), odd = input("x", 5, 33, type);
      for (const Tensor& graph :
           {softmax(x), softmax(odd * 100), gelu(odd),
            layer_norm(x, input("gain", 1, 772, type), input("bias", 1, 772, type))})
        tasks.push_back(against_interpreter(graph, random));
    }
    check_on_each_backend(tasks);
  }

  TEST_CASE("a wrong kernel and a racing one are both caught") {
    lab::Random random(1);
    const Tensor x = input("x", 1, 64);
    Task task = against_interpreter(x, random);
    Builder b("racing", task.kernels[0].arrays, 1, 64);
    const Value row = b.block(), t = b.thread(), tile = b.shared(64);
    const Value mirrored = b.apply(Function::Sub, {b.integer(63), t});
    b.shared_store(tile, mirrored, b.load(0, row, mirrored)[0]);
    b.store(row, t, {b.shared_load(tile, t)});
    task.kernels.insert(task.kernels.end(), {lower("wrong", x * 1.0001F), b.finish()});

    const std::vector<Measurement> results = run({task}, lab::Target::checked())[0];
    CHECK(results[0].fault.empty());
    CHECK(results[1].fault.find("`out` is wrong") != std::string::npos);
    CHECK(results[2].fault.find("race") != std::string::npos);
  }
}

}  // namespace
}  // namespace micro
