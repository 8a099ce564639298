// One token through the whole of GPT-2, with the keys and values of the earlier ones in a cache.
#include <numeric>

#include "gpt2/layout.hpp"
#include "problems/backward.hpp"
#include "problems/bf16_products.hpp"

namespace lab {
namespace {

constexpr int kHead = 64, kMostWidth = 1600;

using Vector = std::vector<double>;

gpt2::Layout decoder_of(const Shape& size) {
  return {int(size[0]), int(size[1]), int(size[2]), int(size[3]), int(size[4])};
}

// Where the keys (half 0) or values (half 1) of one head start in the cache.
size_t start_in_cache(const gpt2::Layout& layout, int layer, int half, int head) {
  return ((size_t(layer) * 2 + half) * layout.heads + head) * layout.context * kHead;
}

// Every term is about as large as what it is added to, so that none can go missing unseen. The
// tables are small enough for a norm's epsilon to matter.
std::vector<Bf16> draw_parameters(const gpt2::Layout& layout, Random& random) {
  std::vector<Bf16> parameters(layout.size());
  const auto draw = [&](size_t start, size_t count, float centre, float reach) {
    const auto drawn = narrowed<Bf16>(random.uniform(count, centre - reach, centre + reach));
    std::copy(drawn.begin(), drawn.end(), &parameters[start]);
  };
  const auto draw_norm = [&](gpt2::Norm norm) {
    draw(norm.gain, layout.width, 1, 0.5F);
    draw(norm.bias, layout.width, 0, 0.5F);
  };
  draw(gpt2::Layout::token_table(), size_t(layout.vocabulary) * layout.width, 0.01F, 0.1F);
  draw(layout.position_table(), size_t(layout.context) * layout.width, 0, 0.1F);
  for (int index = 0; index < layout.layers; ++index) {
    const gpt2::Layer layer = layout.layer(index);
    draw_norm(layer.attention_norm);
    draw_norm(layer.mlp_norm);
    for (const gpt2::Linear& linear : {layer.qkv, layer.projection, layer.up, layer.down}) {
      draw(linear.weights, size_t(linear.inputs) * linear.outputs, 0,
           2 / std::sqrt(float(linear.inputs)));
      draw(linear.bias, linear.outputs, 0, 0.25F);
    }
  }
  draw_norm(layout.final_norm());
  return parameters;
}

// The model in fp64.
struct Decoder {
  [[nodiscard]] double parameter(size_t index) const { return bf16_value(parameters[index]); }

  [[nodiscard]] Vector normed(gpt2::Norm norm, Vector x) const {
    const double mean = std::accumulate(x.begin(), x.end(), 0.0) / layout.width;
    for (double& value : x) value -= mean;
    const double variance = std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / layout.width;
    for (int c = 0; c < layout.width; ++c)
      x[c] =
          x[c] / std::sqrt(variance + 1e-5) * parameter(norm.gain + c) + parameter(norm.bias + c);
    return x;
  }

  [[nodiscard]] Vector product(size_t weights, int rows, const Vector& x) const {
    Vector y(rows);
    for (int row = 0; row < rows; ++row) {
      const Bf16* const first = &parameters[weights + row * x.size()];
      for (size_t c = 0; c < x.size(); ++c) y[row] += bf16_value(first[c]) * x[c];
    }
    return y;
  }

  [[nodiscard]] Vector through(const gpt2::Linear& linear, const Vector& x) const {
    Vector y = product(linear.weights, linear.outputs, x);
    for (int row = 0; row < linear.outputs; ++row) y[row] += parameter(linear.bias + row);
    return y;
  }

  [[nodiscard]] Vector attended(int layer, const Vector& qkv) const {
    Vector mixed(layout.width), weights(position + 1);
    for (int head = 0; head < layout.heads; ++head) {
      const auto stored = [&](int half, int at, int c) {
        if (at == position) return qkv[(1 + half) * layout.width + head * kHead + c];
        return bf16_value(
            cache[start_in_cache(layout, layer, half, head) + size_t(at) * kHead + c]);
      };
      for (int at = 0; at <= position; ++at) {
        weights[at] = 0;
        for (int c = 0; c < kHead; ++c) weights[at] += qkv[head * kHead + c] * stored(0, at, c) / 8;
      }
      const double top = *std::max_element(weights.begin(), weights.end());
      for (double& weight : weights) weight = std::exp(weight - top);
      const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
      for (int at = 0; at <= position; ++at) {
        for (int c = 0; c < kHead; ++c)
          mixed[head * kHead + c] += weights[at] / total * stored(1, at, c);
      }
    }
    return mixed;
  }

  struct Results {
    std::vector<Vector> qkv;  // of each layer
    Vector logits;
  };

  [[nodiscard]] Results decode(int token) const {
    Results results;
    Vector state(layout.width);
    for (int c = 0; c < layout.width; ++c) {
      state[c] = parameter(gpt2::Layout::token_table() + size_t(token) * layout.width + c) +
                 parameter(layout.position_table() + size_t(position) * layout.width + c);
    }
    const auto add = [&](const Vector& change) {
      for (int c = 0; c < layout.width; ++c) state[c] += change[c];
    };
    for (int index = 0; index < layout.layers; ++index) {
      const gpt2::Layer layer = layout.layer(index);
      results.qkv.push_back(through(layer.qkv, normed(layer.attention_norm, state)));
      add(through(layer.projection, attended(index, results.qkv.back())));
      Vector hidden = through(layer.up, normed(layer.mlp_norm, state));
      for (double& value : hidden) value = gelu_in_fp64(value);
      add(through(layer.down, hidden));
    }
    results.logits =
        product(gpt2::Layout::token_table(), layout.vocabulary, normed(layout.final_norm(), state));
    return results;
  }

  gpt2::Layout layout;
  std::span<const Bf16> parameters, cache;
  int position;
};

// From `position` on, infinities spoil any sum that they enter, even with a weight of zero.
std::vector<Bf16> draw_cache(const Case& one, Random& random) {
  const gpt2::Layout layout = decoder_of(one.shape);
  std::vector<float> cache = random.normal(start_in_cache(layout, layout.layers, 0, 0), 0, 2);
  for (size_t i = 0; i < cache.size() && !one.data.empty(); ++i) {
    const size_t row = i / kHead;
    const bool is_key = row / layout.context / layout.heads % 2 == 0;
    if (is_key && one.data == "scores far apart") cache[i] *= 100;
    if (int64_t(row % layout.context) >= one.shape[5]) cache[i] = INFINITY;
  }
  return narrowed<Bf16>(cache);
}

// Each layer may add an error of 2^-15 of a typical element. Activations in bf16 would not pass.
double allowance(const Vector& values, int layers) {
  const double squares = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  return 0x1p-15 * std::sqrt((layers + 1) * squares / double(values.size()));
}

Call make_gpt2_decode(const Case& one, Random& random) {
  const gpt2::Layout layout = decoder_of(one.shape);
  if (one.shape[2] != kHead * one.shape[1] || one.shape[2] > kMostWidth)
    throw UsageError("width must be 64 times heads, and at most 1600");
  if (one.shape[5] >= one.shape[4]) throw UsageError("position must be less than context");
  const int position = int(one.shape[5]), token = int(random.below(layout.vocabulary));

  std::vector<Bf16> drawn = draw_parameters(layout, random);
  if (one.data == "an outlier") drawn[layout.layer(0).down.bias + 1] = Bf16(3000);
  Call call;
  const auto parameters = call.input("parameters", std::move(drawn));
  const auto before = std::make_shared<const std::vector<Bf16>>(draw_cache(one, random));
  const auto results = std::make_shared<const Decoder::Results>(
      Decoder{layout, parameters, *before, position}.decode(token));

  const Shape cache_shape{layout.layers, 2, layout.heads, layout.context, kHead};
  call.in_out("cache", cache_shape, *before, [=](size_t i) {
    if (int(i / kHead % layout.context) != position) return exactly(bf16_value((*before)[i]));
    const size_t head = i / kHead / layout.context, both = size_t{2} * layout.heads;
    const Vector& qkv = results->qkv[head / both];
    const double value = qkv[layout.width + head % both * kHead + i % kHead];
    return Expected{value, kBf16Roundoff * std::abs(value) + allowance(qkv, layout.layers)};
  });
  const double bound = allowance(results->logits, layout.layers);
  call.output<float>("logits", {layout.vocabulary}, [=](size_t i) {
    return Expected{results->logits[i], bound};
  });
  call.scalar<int>("token", token);
  call.scalar<int>("position", position);
  call.scalar<int>("layers", layout.layers);
  call.scalar<int>("heads", layout.heads);
  call.scalar<int>("width", layout.width);
  call.scalar<int>("vocabulary", layout.vocabulary);
  call.scalar<int>("context", layout.context);
  return call;
}

Cost gpt2_decode_cost(const Shape& size) {
  const auto layers = double(size[0]), width = double(size[2]), vocabulary = double(size[3]);
  const double weights = width * (12 * layers * width + vocabulary);
  const double cached = 2 * layers * width * double(size[5] + 1);
  return {2 * (weights + cached) + 4 * vocabulary, 2 * (weights + cached)};
}

const ProblemRegistration kGpt2Decode({
    .name = "gpt2_decode",
    .statement =
        "Set logits to GPT-2's for `token` at `position`, keeping activations in fp32. "
        "common/gpt2/layout.hpp lays out the parameters. cache is "
        "[layers][2][heads][context][64], and holds the keys and values before `position`. "
        "Add this token's to it, but attend to them as they were before that rounding. "
        "width is 64 times heads, and at most 1600.",
    .signature = "void solve(const __nv_bfloat16* parameters, __nv_bfloat16* cache, float* logits, "
                 "int token, int position, int layers, int heads, int width, int vocabulary, "
                 "int context)",
    .dimensions = {"layers", "heads", "width", "vocabulary", "context", "position"},
    .make = make_gpt2_decode,
    .cost = gpt2_decode_cost,
    .cases = cases({{1, 1, 64, 1, 1, 0}, {3, 1, 64, 257, 80, 71}}, "infinities ahead") +
             cases({{2, 1, 64, 7, 8, 2}}, "an outlier") +
             cases({{1, 2, 128, 33, 16, 15}}, "scores far apart"),
    .large_cases = cases({{2, 3, 192, 1001, 700, 699}, {1, 13, 832, 9, 4, 3}}, "infinities ahead"),
    .cpu_size = {2, 1, 64, 257, 64, 32},
    .gpu_size = {12, 12, 768, 50'257, 1024, 512},
});

}  // namespace
}  // namespace lab
