// The training step's reference against finite differences, and its bounds against likely slips.
#include <numeric>

#include "check/problem.hpp"
#include "problems/gpt2_train_reference.hpp"
#include "support/lab.hpp"

namespace lab::test {
namespace {

// A call of the problem, and what becomes of its references if they are spoiled.
class TrainingCall {
 public:
  explicit TrainingCall(const Shape& size)
      : layout{int(size[2]), int(size[3]), int(size[4]), int(size[5]), int(size[6])} {
    Random random(1);
    call_ = find_problem("gpt2_train").make({size}, random);
  }

  [[nodiscard]] const Argument& argument(const std::string& name) const {
    const auto& all = call_.arguments();
    return *std::find_if(all.begin(), all.end(), [&](const auto& one) { return one.name == name; });
  }
  [[nodiscard]] double before(const std::string& name, size_t i) const {
    return argument(name).read(argument(name).initial, i);
  }

  // Whether some element of a stretch is refused, when spoil(index, right value) takes its place.
  [[nodiscard]] bool refuses(const std::string& name, size_t first, size_t count,
                             const std::function<double(size_t, double)>& spoil) const {
    const Reference& reference = argument(name).reference;
    for (size_t i = first; i < first + count; ++i) {
      if (!reference(i).accepts(spoil(i, reference(i).value))) return true;
    }
    return false;
  }

  gpt2::Layout layout;

 private:
  Call call_;
};

TEST_SUITE("library") {
  TEST_CASE("GPT-2's reference gradients agree with finite differences of its losses") {
    const gpt2::Layout layout{2, 2, 4, 5, 4};
    const std::vector<int> tokens{1, 4, 1, 0, 3, 1}, targets{4, 1, 2, 3, 1, 1};
    const gpt2::Batch batch{tokens, targets, 3};
    std::vector<float> parameters = Random(1).uniform(layout.size());
    const auto mean_loss = [&] {
      const std::vector<double> losses = reference_losses(layout, parameters, batch);
      return std::accumulate(losses.begin(), losses.end(), 0.0) / double(tokens.size());
    };
    const std::vector<double> gradients = reference_gradients(layout, parameters, batch);
    for (size_t i = 0; i < parameters.size(); ++i) {
      const float kept = parameters[i], up = kept + 1e-5F, down = kept - 1e-5F;
      parameters[i] = up;
      const double higher = mean_loss();
      parameters[i] = down;
      const double slope = (higher - mean_loss()) / (double(up) - down);
      parameters[i] = kept;
      CAPTURE(i);
      REQUIRE(std::abs(gradients[i] - slope) < 1e-7);
    }
    CHECK(std::abs(gradients[layout.layer(0).qkv.weights]) > 1e-5);
  }

  TEST_CASE("GPT-2's reference loss sees neither later tokens nor the table's padding") {
    const gpt2::Layout layout{1, 2, 4, 5, 4};
    std::vector<float> parameters = Random(2).uniform(layout.size());
    const std::vector<int> tokens{1, 4, 2}, others{1, 4, 0}, targets{4, 2, 3};
    const auto first = reference_losses(layout, parameters, {tokens, targets, 3});
    parameters[layout.position_table() - 1] = 100;
    const auto second = reference_losses(layout, parameters, {others, targets, 3});
    CHECK(first[1] == second[1]);
    CHECK(first[2] != second[2]);
  }

  TEST_CASE("the training step's bounds refuse the usual slips") {
    const TrainingCall call(find_problem("gpt2_train").large_cases.front().shape);
    const gpt2::Layout& layout = call.layout;
    const gpt2::Layer layer = layout.layer(0);
    const size_t width = layout.width, padding = layout.vocabulary * width;

    // A row's worth at the start of every tensor, of which a third is missing.
    for (const size_t start :
         {layout.token_table(), layout.position_table(), layer.attention_norm.gain,
          layer.attention_norm.bias, layer.qkv.weights, layer.qkv.bias, layer.projection.weights,
          layer.projection.bias, layer.mlp_norm.gain, layer.mlp_norm.bias, layer.up.weights,
          layer.up.bias, layer.down.weights, layer.down.bias, layout.final_norm().gain,
          layout.final_norm().bias}) {
      CAPTURE(start);
      CHECK(call.refuses("gradients", start, width, [](size_t, double g) { return g * 2 / 3; }));
    }
    CHECK(call.refuses("gradients", padding, 1, [](size_t, double) { return 1e-20; }));
    CHECK(call.refuses("parameters", padding, 1, [](size_t, double) { return 1e-20; }));

    const auto decayed = [&](double times) {
      return [&call, times](size_t i, double right) {
        const double share = times * call.before("rate", 0) * gpt2::kWeightDecay;
        return right - share * call.before("parameters", i);
      };
    };
    CHECK(call.refuses("parameters", layer.up.weights, width, decayed(-1)));
    CHECK(call.refuses("parameters", layer.mlp_norm.gain, width, decayed(1)));
    for (const std::string name : {"parameters", "rounded", "first_moments", "second_moments"}) {
      const auto unchanged = [&](size_t i, double) { return call.before(name, i); };
      CHECK(call.refuses(name, layer.down.weights, width, unchanged));
    }
  }
}

}  // namespace
}  // namespace lab::test
