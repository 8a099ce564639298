// One step of training a GPT-2 in bf16: forward, backward and AdamW.
#include <algorithm>

#include "check/narrow.hpp"
#include "check/problem.hpp"
#include "problems/gpt2_train_reference.hpp"

namespace lab {
namespace {

using gpt2::Layout;

constexpr float kRate = 1e-2F;
constexpr int kStep = 3;

Layout layout_of(const Shape& size) {
  return {int(size[2]), int(size[3]), int(size[4]), int(size[5]), int(size[6])};
}

// A tensor, less any rows of padding. Its values are drawn with this mean and deviation.
struct Tensor {
  size_t start, rows, columns;
  double mean, deviation;
};

// Every activation is then of about size 1, so that every term matters. With `faint` tables, the
// first layer norm's variance is about its epsilon.
std::vector<Tensor> tensors_of(const Layout& layout, bool faint) {
  const size_t width = layout.width;
  std::vector<Tensor> tensors{
      {layout.token_table(), size_t(layout.vocabulary), width, 0,
       faint ? 0.002 : 1.5 / std::sqrt(width)},
      {layout.position_table(), size_t(layout.context), width, 0, faint ? 0.002 : 0.5}};
  const auto add_norm = [&](gpt2::Norm norm) {
    tensors.push_back({norm.gain, 1, width, 1, 0.2});
    tensors.push_back({norm.bias, 1, width, 0, 0.2});
  };
  for (int i = 0; i < layout.layers; ++i) {
    const gpt2::Layer layer = layout.layer(i);
    add_norm(layer.attention_norm), add_norm(layer.mlp_norm);
    for (const gpt2::Linear& one : {layer.qkv, layer.projection, layer.up, layer.down}) {
      const size_t outputs = one.outputs, inputs = one.inputs;
      tensors.push_back({one.weights, outputs, inputs, 0, 1 / std::sqrt(inputs)});
      tensors.push_back({one.bias, 1, outputs, 0, 0.2});
    }
  }
  add_norm(layout.final_norm());
  return tensors;
}

bool is_padding(const Layout& layout, size_t i) {
  return i >= size_t(layout.vocabulary) * layout.width && i < layout.position_table();
}

// The rounding errors of a whole pass in bf16 reach a gradient through both of its factors, so they
// go with the usual sizes of its row and of its column, even where the element itself is small.
void bound_gradients(const Tensor& tensor, double share, const double* values, Expected* expected) {
  std::vector<double> of_row(tensor.rows), of_column(tensor.columns);
  const size_t count = tensor.rows * tensor.columns;
  for (size_t i = 0; i < count; ++i) {
    of_row[i / tensor.columns] += values[i] * values[i] / double(tensor.columns);
    of_column[i % tensor.columns] += values[i] * values[i] / double(tensor.rows);
  }
  for (size_t i = 0; i < count; ++i) {
    const double usual =
        std::sqrt(of_row[i / tensor.columns]) + std::sqrt(of_column[i % tensor.columns]);
    expected[i] = {values[i], share * (usual + std::abs(values[i]))};
  }
}

// What a right step gives. The pointers are into vectors that the call owns.
struct Answer {
  Layout layout;
  const float *parameters, *means, *squares;
  std::vector<Expected> losses = {}, gradients = {};

  // A large model's gradients would take hours here. They need only be of a sane size; its row of
  // `lab bench` compares them with PyTorch's.
  [[nodiscard]] Expected gradient(size_t i) const {
    if (is_padding(layout, i)) return exactly(0);
    return gradients.empty() ? Expected{0, 10} : gradients[i];
  }

  // PyTorch's AdamW, in fp64, over the whole range that the gradient may lie in.
  [[nodiscard]] Expected mean(size_t i) const {
    const auto [value, bound] = gradient(i);
    const double kept = double(gpt2::kBeta1) * means[i], share = 1 - gpt2::kBeta1;
    return widened({kept + share * value, share * bound}, kept);
  }
  [[nodiscard]] Expected square(size_t i) const {
    const auto [value, bound] = gradient(i);
    const double kept = double(gpt2::kBeta2) * squares[i], share = 1 - gpt2::kBeta2;
    const double least = std::max(std::abs(value) - bound, 0.0), most = std::abs(value) + bound;
    return widened(between(kept + share * least * least, kept + share * most * most), kept);
  }
  [[nodiscard]] Expected parameter(size_t i) const {
    const Expected m = mean(i), v = square(i);
    const double decay = i < layout.in_matrices() ? gpt2::kWeightDecay : 0;
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (const double first : {m.value - m.bound, m.value + m.bound}) {
      for (const double second : {v.value - v.bound, v.value + v.bound}) {
        const double root = std::sqrt(std::max(second, 0.0) / (1 - std::pow(gpt2::kBeta2, kStep)));
        const double move = first / (1 - std::pow(gpt2::kBeta1, kStep)) / (root + gpt2::kEpsilon);
        const double moved = parameters[i] - kRate * (decay * parameters[i] + move);
        low = std::min(low, moved), high = std::max(high, moved);
      }
    }
    return widened(between(low, high), parameters[i]);
  }
  [[nodiscard]] Expected rounded(size_t i) const {
    const auto [value, bound] = parameter(i);
    return {value, bound + kBf16Roundoff * (std::abs(value) + bound)};
  }

  static Expected between(double low, double high) { return {(low + high) / 2, (high - low) / 2}; }
  static Expected widened(Expected one, double scale) {
    return {one.value, one.bound + within_roundings(one.value, 8, scale).bound};
  }
};

// A token's loss depends only on those before it. So where the whole batch would cost too much,
// the first few of its first and last sequences can still be checked.
void work_out(Answer& answer, const gpt2::Batch& batch, const std::vector<Tensor>& tensors) {
  constexpr double kAffordable = 2e9, kLossBound = 0.08;
  const Layout& layout = answer.layout;
  const std::span parameters(answer.parameters, layout.size());
  const size_t count = batch.tokens.size(), sequences = count / batch.length;
  const bool whole = double(count) * double(layout.size()) <= kAffordable;
  const int known = whole ? batch.length : std::min(batch.length, 3);
  answer.losses.assign(count, Answer::between(0, 3 * std::log(layout.vocabulary) + 10));
  parallel_for(sequences, [&](size_t sequence) {
    if (!whole && sequence != 0 && sequence + 1 != sequences) return;
    size_t at = sequence * batch.length;
    const gpt2::Batch part{batch.tokens.subspan(at, known), batch.targets.subspan(at, known),
                           known};
    for (const double loss : reference_losses(layout, parameters, part))
      answer.losses[at++] = {loss, kLossBound};
  });
  if (!whole) return;

  const std::vector<double> gradients = reference_gradients(layout, parameters, batch);
  answer.gradients.resize(layout.size());  // and a position that is not used has exactly 0
  // About twice the worst error seen over many seeds. It grows slowly with depth, and has a longer
  // tail where there are few tokens to average over.
  const double share = (0.05 + 0.15 / std::sqrt(count)) * std::pow(layout.layers, 0.25);
  for (Tensor tensor : tensors) {
    if (tensor.start == layout.position_table()) tensor.rows = batch.length;
    bound_gradients(tensor, share, &gradients[tensor.start], &answer.gradients[tensor.start]);
  }
}

Call make_training_step(const Case& one, Random& random) {
  const int64_t batch = one.shape[0], length = one.shape[1];
  const Layout layout = layout_of(one.shape);
  if (one.shape[4] != 64 * one.shape[3] || layout.width > 1600 || length > layout.context)
    throw UsageError("gpt2_train needs up to 25 heads of 64, and a length within the context");
  const auto text = [&] {
    std::vector<int> tokens(batch * length);
    for (int& token : tokens) token = int(random.below(layout.vocabulary));
    return tokens;
  };

  // The moments are about as large as a small model's gradients, so that both count.
  const size_t size = layout.size();
  std::vector<float> parameters = random.uniform(size), means = random.uniform(size, -0.01F, 0.01F),
                     squares = random.uniform(size, 1e-4F, 1e-3F);
  const std::vector<Tensor> tensors = tensors_of(layout, one.data == "faint tables");
  parallel_for(tensors.size(), [&](size_t index) {
    const Tensor& tensor = tensors[index];
    for (float& value : std::span(&parameters[tensor.start], tensor.rows * tensor.columns))
      value = float(tensor.mean + std::sqrt(3) * tensor.deviation * value);
  });
  for (size_t i = size_t(layout.vocabulary) * layout.width; is_padding(layout, i); ++i)
    parameters[i] = means[i] = squares[i] = 0;

  Call call;
  const auto answer =
      std::make_shared<Answer>(Answer{layout, parameters.data(), means.data(), squares.data()});
  work_out(*answer, {call.input("tokens", text()), call.input("targets", text()), int(length)},
           tensors);
  const auto of = [answer](Expected (Answer::*part)(size_t) const) {
    return [=](size_t i) { return (*answer.*part)(i); };
  };
  constexpr size_t kEnough = 1 << 22;
  const Shape flat{int64_t(size)};
  std::vector<Bf16> rounded = narrowed<Bf16>(parameters);
  call.in_out("parameters", flat, std::move(parameters), of(&Answer::parameter)).most_compared =
      kEnough;
  call.in_out("rounded", flat, std::move(rounded), of(&Answer::rounded)).most_compared = kEnough;
  call.output<float>("gradients", flat, of(&Answer::gradient)).most_compared = kEnough;
  call.in_out("first_moments", flat, std::move(means), of(&Answer::mean)).most_compared = kEnough;
  call.in_out("second_moments", flat, std::move(squares), of(&Answer::square)).most_compared =
      kEnough;
  call.output<float>("losses", {batch, length}, [answer](size_t i) { return answer->losses[i]; });
  const std::vector<std::string>& names = find_problem("gpt2_train").dimensions;
  for (size_t i = 0; i < names.size(); ++i) call.scalar<int>(names[i], one.shape[i]);
  call.scalar<float>("rate", kRate);
  call.scalar<int>("step", kStep);
  return call;
}

// Each weight takes part in three products for each token. Causal attention has half of two
// products forward and of five backward. Of the bytes, only the arguments count.
Cost training_cost(const Shape& size) {
  const Layout layout = layout_of(size);
  const double tokens = double(size[0]) * double(size[1]), width = layout.width;
  const double weights = (12 * width * layout.layers + layout.vocabulary) * width;
  return {32 * double(layout.size()) + 12 * tokens,
          tokens * (6 * weights + 7 * double(size[1]) * width * layout.layers)};
}

const ProblemRegistration kTrainingStep({
    .name = "gpt2_train",
    .statement = "Set each token's loss and the gradients of their mean, for the GPT-2 that "
                 "gpt2/layout.hpp lays out. Then take AdamW's step number `step`, decaying only "
                 "the matrices, and keep `rounded` as the parameters' bf16 copy.",
    .signature = "void solve(const int* tokens, const int* targets, float* parameters, "
                 "__nv_bfloat16* rounded, float* gradients, float* first_moments, "
                 "float* second_moments, float* losses, int batch, int length, int layers, "
                 "int heads, int width, int vocabulary, int context, float rate, int step)",
    .dimensions = {"batch", "length", "layers", "heads", "width", "vocabulary", "context"},
    .make = make_training_step,
    .cost = training_cost,
    .cases = cases({{2, 7, 2, 1, 64, 65, 9}}, "faint tables"),
    // A second pair of tiles down; then several heads, and a second tile across.
    .large_cases = cases({{4, 65, 1, 1, 64, 257, 65}, {2, 9, 1, 5, 320, 65, 9}}),
    .cpu_size = {1, 16, 1, 1, 64, 128, 16},
    .gpu_size = {16, 1024, 2, 12, 768, 8192, 1024},
});

}  // namespace
}  // namespace lab
