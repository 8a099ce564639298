// The backward passes of a transformer's layers. The gradient of a parameter is added to, in fp32.
#include "problems/backward.hpp"

#include <numbers>

#include "platform/text.hpp"
#include "problems/bf16_products.hpp"
#include "problems/matrices.hpp"

namespace lab {
namespace {

constexpr double kGeluCubic = 0.044715;
constexpr double kGeluScale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;

double gelu_tanh(double x) { return std::tanh(kGeluScale * (x + kGeluCubic * x * x * x)); }

// Both 1 + t and 1 - t^2 cancel, so the error goes with the incoming gradient.
Expected through_gelu(double x, double incoming) {
  const double t = gelu_tanh(x);
  const double slope = (1 + t + x * (1 - t * t) * kGeluScale * (1 + 3 * kGeluCubic * x * x)) / 2;
  return within_roundings(incoming * slope, 64, std::abs(incoming));
}

double value_of(float x) { return x; }
double value_of(Bf16 x) { return bf16_value(x); }

Expected in_bf16(Expected result) {
  result.bound += kBf16Roundoff * (std::abs(result.value) + result.bound);
  return result;
}

// An array that is updated in place, with `after(index, value before)`.
template <class T, class After>
Argument& update(Call& call, const std::string& name, const Shape& shape, std::vector<T> values,
                 After after) {
  const T* before = values.data();  // a moved vector keeps its memory, which the call then owns
  return call.in_out(name, shape, std::move(values),
                     [=](size_t i) { return after(i, value_of(before[i])); });
}

// An fp32 gradient that already holds something, and gains `gained(index)`.
template <class Gained>
Argument& accumulate(Call& call, const std::string& name, const Shape& shape, Random& random,
                     Gained gained) {
  const int64_t count = shape.size() == 1 ? shape[0] : shape[0] * shape[1];
  return update(call, name, shape, random.uniform(count), [=](size_t i, double before) {
    Sum sum;
    sum.add(before);
    const double slack = gained(i, sum);
    return Expected{sum.total(), sum.expected().bound + slack};
  });
}

void add_sizes(Call& call, const std::vector<std::string>& names, const Shape& shape) {
  for (size_t i = 0; i < names.size(); ++i) call.scalar<int>(names[i], shape[i]);
}

Call make_gelu_backward(const Case& one, Random& random) {
  const int64_t n = one.shape[0];
  const float reach = one.data == "far from zero" ? 200 : 4;
  Call call;
  const auto x = call.input("x", narrowed<Bf16>(random.uniform(n, -reach, reach)));
  update(call, "grad", {n}, narrowed<Bf16>(random.uniform(n)), [=](size_t i, double incoming) {
    return in_bf16(through_gelu(value_of(x[i]), incoming));
  }).most_compared = 1 << 22;
  call.scalar<size_t>("n", n);
  return call;
}

const ProblemRegistration kGeluBackward({
    .name = "gelu_backward",
    .statement = "Multiply grad[i] by the derivative, at x[i], of GELU in its tanh form.",
    .signature = "void solve(const __nv_bfloat16* x, __nv_bfloat16* grad, size_t n)",
    .dimensions = {"n"},
    .make = make_gelu_backward,
    .cost = [](const Shape& n) { return Cost{6.0 * double(n[0])}; },
    .cases = cases({{1}, {7}, {65}, {2048}, {2055}}) + cases({{301}}, "far from zero"),
    .large_cases = cases({{300'007}}),
    .cpu_size = {1 << 13},
    .gpu_size = {int64_t{16'384} * 3072},
    .vendor = Vendor{"Thrust", "gelu_backward_thrust.cu"},
});

Call make_linear_backward(const Case& one, Random& random) {
  const int64_t tokens = one.shape[0], inputs = one.shape[1], outputs = one.shape[2];
  require_multiple_of(8, "inputs", inputs, "rows are read 16 bytes at a time");
  require_multiple_of(8, "outputs", outputs, "rows are read 16 bytes at a time");
  Call call;
  const auto x = call.input("x", bf16_operand(one, random, tokens * inputs));
  const auto weights = call.input("weights", bf16_operand(one, random, outputs * inputs));
  const auto dy = call.input("dy", bf16_operand(one, random, tokens * outputs));
  const auto dx = [=](size_t i) {
    Bf16Sum sum;
    for (int64_t o = 0; o < outputs; ++o)
      sum.add(value_of(dy[i / inputs * outputs + o]) * value_of(weights[o * inputs + i % inputs]));
    return sum.expected(one.data == "integers");
  };
  const auto dweights = [=](size_t i, Sum& sum) {
    for (int64_t t = 0; t < tokens; ++t)
      sum.add(value_of(dy[t * outputs + i / inputs]) * value_of(x[t * inputs + i % inputs]));
    // Bf16Sum's allowance for a tensor core, which cuts its sums off.
    return sum.expected().bound * std::sqrt(double(tokens)) / 16;
  };
  call.output<Bf16>("dx", {tokens, inputs}, dx).most_compared =
      affordable_outputs(tokens * inputs, outputs);
  accumulate(call, "dweights", {outputs, inputs}, random, dweights).most_compared =
      affordable_outputs(outputs * inputs, tokens);
  if (one.data == "no bias") {
    call.scalar<NoArray>("dbias", NoArray{});
  } else {
    accumulate(call, "dbias", {outputs}, random, [=](size_t o, Sum& sum) {
      for (int64_t t = 0; t < tokens; ++t) sum.add(value_of(dy[t * outputs + o]));
      return 0.0;
    });
  }
  add_sizes(call, {"tokens", "inputs", "outputs"}, one.shape);
  return call;
}

const ProblemRegistration kLinearBackward({
    .name = "linear_backward",
    .statement = "For y = x weights' + bias, with weights as [outputs][inputs]: set dx, and add to "
                 "dweights and, unless it is null, dbias. inputs and outputs are multiples of 8.",
    .signature = "void solve(const __nv_bfloat16* x, const __nv_bfloat16* weights, const "
                 "__nv_bfloat16* dy, __nv_bfloat16* dx, float* dweights, float* dbias, int tokens, "
                 "int inputs, int outputs)",
    .dimensions = {"tokens", "inputs", "outputs"},
    .make = make_linear_backward,
    .cost =
        [](const Shape& size) {
          const auto t = double(size[0]), i = double(size[1]), o = double(size[2]);
          return Cost{4 * t * i + 2 * t * o + 10 * i * o, 4 * t * i * o};
        },
    .cases = cases({{1, 8, 8}}) + cases({{7, 72, 24}}, "no bias") +
             cases({{131, 8, 136}}, "integers"),
    .large_cases = cases({{330, 264, 264}, {1100, 16, 24}}, "integers"),
    .cpu_size = {64, 64, 64},
    .gpu_size = {16'384, 768, 3072},
    .vendor = Vendor{"cuBLAS", "linear_backward_cublas.cu"},
});

// Layer norm, or RMSNorm if the rows are not `centred`.
template <class T>
class NormReference {
 public:
  NormReference(Call& call, const Case& one, Random& random, bool centred) : cols_(one.shape[1]) {
    const size_t count = one.shape[0] * cols_;
    const float centre = one.data == "far from zero" ? 100 : 0;
    const float spread = one.data == "tiny" ? 0.003F : 2;
    x_ = call.input("x", narrowed<T>(random.normal(count, centre, spread)));
    gain_ = call.input("gain", narrowed<T>(random.uniform(cols_, 0.5F, 2)));
    dy_ = call.input("dy", narrowed<T>(random.uniform(count, -1, 2)));
    for (size_t start = 0; start < count; start += cols_) rows_.push_back(summary(start, centred));
  }

  [[nodiscard]] Expected dx(size_t i) const {
    const Row& row = rows_[i / cols_];
    const double size = std::abs(g(i)) + row.typical_g * (1 + std::abs(normed(i)));
    return {row.scale * (g(i) - row.shift - normed(i) * row.stretch),
            row.scale * size * (2 * relative_error() + row.mean_error)};
  }

  double add_dgain(size_t col, Sum& sum) const {
    double errors = 0;
    for (size_t i = col; i < dy_.size(); i += cols_) {
      sum.add(value_of(dy_[i]) * normed(i));
      const double error = relative_error() * std::abs(normed(i)) + rows_[i / cols_].mean_error;
      errors += std::pow(value_of(dy_[i]) * error, 2);
    }
    return std::sqrt(errors);
  }

  double add_dbias(size_t col, Sum& sum) const {
    for (size_t i = col; i < dy_.size(); i += cols_) sum.add(value_of(dy_[i]));
    return 0;
  }

 private:
  struct Row {
    double mean = 0, scale = 0, shift = 0, stretch = 0, typical_g = 0;
    double mean_error = 0;  // what the rounding of the mean may do to a normed value
  };

  [[nodiscard]] double g(size_t i) const { return value_of(dy_[i]) * value_of(gain_[i % cols_]); }
  [[nodiscard]] double normed(size_t i) const {
    return (value_of(x_[i]) - rows_[i / cols_].mean) * rows_[i / cols_].scale;
  }
  [[nodiscard]] double relative_error() const {
    return kFloatRoundoff * (16 + 8 * std::sqrt(double(cols_)));
  }

  [[nodiscard]] Row summary(size_t start, bool centred) const {
    const auto n = double(cols_);
    Sum values;
    for (size_t i = start; centred && i < start + cols_; ++i) values.add(value_of(x_[i]));
    const double mean = values.total() / n;
    double squares = 0, plain = 0, weighted = 0, g_squares = 0;
    for (size_t i = start; i < start + cols_; ++i) {
      const double from_mean = value_of(x_[i]) - mean, scaled = g(i);
      squares += from_mean * from_mean, g_squares += scaled * scaled;
      plain += scaled, weighted += scaled * from_mean;
    }
    const double scale = 1 / std::sqrt(squares / n + 1e-5);
    return {.mean = mean,
            .scale = scale,
            .shift = centred ? plain / n : 0,
            .stretch = weighted * scale / n,
            .typical_g = std::sqrt(g_squares / n),
            .mean_error = values.expected().bound / n * scale};
  }

  size_t cols_;
  std::span<const T> x_, gain_, dy_;
  std::vector<Row> rows_;
};

template <class T>
Call make_layer_norm_backward(const Case& one, Random& random) {
  const int64_t rows = one.shape[0], cols = one.shape[1];
  Call call;
  const auto norm = std::make_shared<NormReference<T>>(call, one, random, true);
  update(call, "dx", one.shape, narrowed<T>(random.uniform(rows * cols)),
         [=](size_t i, double before) {
           const Expected own = norm->dx(i);
           const Expected sum{before + own.value, own.bound + kFloatRoundoff};
           return std::is_same_v<T, Bf16> ? in_bf16(sum) : sum;
         });
  accumulate(call, "dgain", {cols}, random,
             [=](size_t col, Sum& sum) { return norm->add_dgain(col, sum); });
  accumulate(call, "dbias", {cols}, random,
             [=](size_t col, Sum& sum) { return norm->add_dbias(col, sum); });
  add_sizes(call, {"rows", "cols"}, one.shape);
  return call;
}

const ProblemRegistration kLayerNormBackward({
    .name = "layer_norm_backward",
    .statement = "For y = (x - mean) / sqrt(variance + 1e-5) * gain + bias in each row, add the "
                 "gradients to dx, dgain and dbias.",
    .signature = "void solve(const __nv_bfloat16* x, const __nv_bfloat16* gain, const "
                 "__nv_bfloat16* dy, __nv_bfloat16* dx, float* dgain, float* dbias, int rows, "
                 "int cols)",
    .dimensions = {"rows", "cols"},
    .make = make_layer_norm_backward<Bf16>,
    .cost = [](const Shape& size) { return Cost{8 * double(size[0]) * double(size[1])}; },
    .cases = cases({{1, 1}, {2, 7}, {1, 8}, {19, 32}, {3, 65}, {3, 264}}) +
             cases({{3, 40}}, "far from zero") + cases({{3, 40}}, "tiny"),
    .large_cases = cases({{2100, 24}, {9, 768}, {2, 8200}}),
    .cpu_size = {32, 256},
    .gpu_size = {16'384, 768},
});

// Adds the gradient of a table, from which row i of dy came as row ids[i].
template <class T>
void add_table(Call& call, const std::string& name, int64_t rows, const std::vector<int>& ids,
               std::span<const T> dy, Random& random) {
  const size_t width = dy.size() / ids.size();
  const auto uses = std::make_shared<std::vector<std::vector<size_t>>>(rows);
  for (size_t i = 0; i < ids.size(); ++i) (*uses)[ids[i]].push_back(i);
  accumulate(call, name, {rows, int64_t(width)}, random, [=](size_t i, Sum& sum) {
    for (const size_t use : (*uses)[i / width]) sum.add(value_of(dy[use * width + i % width]));
    return 0.0;
  });
}

Call make_embedding_backward(const Case& one, Random& random) {
  const std::vector<int> tokens = skewed_tokens(random, one.shape[0], one.shape[2]);
  Call call;
  call.input("tokens", tokens);
  const auto dy = call.input("dy", narrowed<Bf16>(random.uniform(one.shape[0] * one.shape[1])));
  add_table(call, "dtable", one.shape[2], tokens, dy, random);
  add_sizes(call, {"count", "width", "vocabulary"}, one.shape);
  return call;
}

const ProblemRegistration kEmbeddingBackward({
    .name = "embedding_backward",
    .statement = "Add each of the `count` rows of dy to row tokens[i] of dtable.",
    .signature = "void solve(const int* tokens, const __nv_bfloat16* dy, float* dtable, int count, "
                 "int width, int vocabulary)",
    .dimensions = {"count", "width", "vocabulary"},
    .make = make_embedding_backward,
    // How much of the table must move depends on the tokens, so that is left out.
    .cost = [](const Shape& size) { return Cost{2 * double(size[0]) * (double(size[1]) + 2)}; },
    .cases = cases({{1, 1, 1}, {7, 3, 2}, {65, 33, 11}, {33, 129, 70}}),
    .large_cases = cases({{1100, 40, 300}}),
    .cpu_size = {128, 64, 256},
    .gpu_size = {16'384, 768, 50'257},
});

std::vector<float> draw_logits(const Case& one, Random& random, size_t count) {
  if (contains(one.data, "above 200")) return random.uniform(count, 200, 210);
  if (contains(one.data, "below -200")) return random.uniform(count, -210, -200);
  if (contains(one.data, "far apart")) return random.uniform(count, -300, 300);
  return random.normal(count, 0, 2);
}

// Adds the logits, in rows of `stride`, the targets and the losses. Returns the scale.
template <class T>
float add_loss(Call& call, const Case& one, Random& random, int64_t stride, double smoothing) {
  const int64_t rows = one.shape[0], vocabulary = one.shape[1];
  const float scale = 1 / float(rows + 1);
  std::vector<T> values = narrowed<T>(draw_logits(one, random, rows * stride));
  std::vector<int> targets(rows);
  for (int64_t r = 0; r < rows; ++r) {
    targets[r] = int(r == 1 ? vocabulary - 1 : int64_t(random.below(vocabulary)));
    std::fill_n(values.begin() + r * stride + vocabulary, stride - vocabulary, T(NAN));
  }

  struct Row {
    double lse, error;
    Expected loss;
    size_t target;
  };
  const auto summary = std::make_shared<std::vector<Row>>(rows);
  parallel_for(rows, [&](size_t r) {
    const auto row = std::span(values).subspan(r * stride, vocabulary);
    double top = -HUGE_VAL, total = 0;
    Sum all;
    for (const T x : row) top = std::max(top, value_of(x)), all.add(value_of(x));
    for (const T x : row) total += std::exp(value_of(x) - top);
    const double lse = top + std::log(total), chosen = value_of(row[targets[r]]);
    const auto n = double(vocabulary);
    const double error = kFloatRoundoff * (16 + 4 * std::abs(lse) + 8 * std::sqrt(n));
    Expected loss = within_roundings(lse - (1 - smoothing) * chosen - smoothing * all.total() / n,
                                     4, std::abs(chosen));
    loss.bound += error + smoothing * all.expected().bound / n;
    (*summary)[r] = {lse, error, loss, size_t(targets[r])};
  });

  const auto gradient = [=](size_t i, double logit) {
    if (i % stride >= size_t(vocabulary)) return exactly(0);
    const Row& row = (*summary)[i / stride];
    const double p = std::exp(logit - row.lse);
    const double wanted = (i % stride == row.target ? 1 - smoothing : 0) + smoothing / vocabulary;
    // An absolute error in the exponent is a relative one in p. The tiniest results may become 0.
    const double error = p * (row.error + 4 * kFloatRoundoff * std::abs(logit)) +
                         8 * kFloatRoundoff * wanted + 0x1p-100;
    const Expected result{(p - wanted) * scale, error * scale};
    return std::is_same_v<T, Bf16> ? in_bf16(result) : result;
  };
  update(call, "logits", {rows, stride}, std::move(values), gradient).most_compared = 1 << 23;
  call.input("targets", std::move(targets));
  call.output<float>("losses", {rows}, [=](size_t r) { return (*summary)[r].loss; });
  add_sizes(call, {"rows", "vocabulary"}, one.shape);
  return scale;
}

Call make_cross_entropy(const Case& one, Random& random) {
  const int64_t unit = one.data == "padded to 64" ? 64 : 8;
  const int64_t stride = (one.shape[1] + unit - 1) / unit * unit;
  Call call;
  const float scale = add_loss<Bf16>(call, one, random, stride, 0);
  call.scalar<int>("stride", stride);
  call.scalar<float>("scale", scale);
  return call;
}

const ProblemRegistration kCrossEntropy({
    .name = "cross_entropy",
    .statement = "Set losses[r] to -log(softmax(row r)[targets[r]]), and replace the row by that "
                 "loss's gradient times `scale`. Rows are `stride` apart, a multiple of 8. Their "
                 "padding, past `vocabulary`, holds garbage and must become 0.",
    .signature = "void solve(__nv_bfloat16* logits, const int* targets, float* losses, int rows, "
                 "int vocabulary, int stride, float scale)",
    .dimensions = {"rows", "vocabulary"},
    .make = make_cross_entropy,
    .cost = [](const Shape& size) { return Cost{4 * double(size[0]) * double(size[1])}; },
    .cases = cases({{1, 1}, {2, 7}, {9, 64}}) + cases({{2, 65}}, "padded to 64") +
             cases({{2, 65}}, "above 200") + cases({{2, 65}}, "below -200") +
             cases({{2, 130}}, "far apart") + cases({{2, 8203}}),
    // Past 48 KB a row, past any card's shared memory, and more rows than run at once.
    .large_cases = cases({{3, 50'257}, {2, 128'256}, {270, 33}}),
    .cpu_size = {4, 8192},
    .gpu_size = {4096, 50'257},
});

}  // namespace

double gelu_in_fp64(double x) { return x * (1 + gelu_tanh(x)) / 2; }

std::vector<int> skewed_tokens(Random& random, int64_t count, int64_t vocabulary) {
  std::vector<int> tokens;
  for (const float share : random.uniform(count, 0, 1))
    tokens.push_back(int(std::min(std::pow(double(vocabulary + 1), share), double(vocabulary))) -
                     1);
  tokens.back() = int(vocabulary - 1);
  return tokens;
}

Call make_rmsnorm_backward(const Case& one, Random& random) {
  Call call;
  const auto norm = std::make_shared<NormReference<float>>(call, one, random, false);
  call.output<float>("dx", one.shape, [=](size_t i) { return norm->dx(i); });
  accumulate(call, "dgain", {one.shape[1]}, random,
             [=](size_t col, Sum& sum) { return norm->add_dgain(col, sum); });
  add_sizes(call, {"rows", "cols"}, one.shape);
  return call;
}

Call make_fp32_norm_backward(const Case& one, Random& random) {
  return make_layer_norm_backward<float>(one, random);
}

Call make_swiglu_backward(const Case& one, Random& random) {
  const int64_t n = one.shape[0];
  const float reach = one.data == "far from zero" ? 200 : 4;
  std::vector<float> gates = random.uniform(n, -reach, reach), ups = random.normal(n),
                     incoming = random.normal(n);
  const float *gate = gates.data(), *up = ups.data(), *dy = incoming.data();
  const auto sigmoid = [=](size_t i) { return 1 / (1 + std::exp(-double(gate[i]))); };
  Call call;
  update(call, "gate", {n}, std::move(gates), [=](size_t i, double g) {
    const double both = double(dy[i]) * up[i], s = sigmoid(i);
    return within_roundings(both * s * (1 + g * (1 - s)), 16 + 4 * std::abs(g), std::abs(both));
  });
  update(call, "up", {n}, std::move(ups), [=](size_t i, double) {
    return within_roundings(sigmoid(i) * gate[i] * dy[i], 16, std::abs(gate[i] * dy[i]));
  });
  call.input("dy", std::move(incoming));
  call.scalar<size_t>("n", n);
  return call;
}

Call make_dense_backward(const Case& one, Random& random) {
  const int64_t tokens = one.shape[0], inputs = one.shape[1], outputs = one.shape[2];
  Call call;
  const auto x = call.input("x", random.uniform(tokens * inputs));
  const auto weights = call.input("weights", random.uniform(outputs * inputs));
  std::vector<float> dy = random.uniform(tokens * outputs);
  const auto dz = std::make_shared<std::vector<Expected>>();
  for (const float value : dy) dz->push_back(exactly(value));
  if (contains(one.data, "GELU")) {
    std::vector<float> z = random.uniform(outputs);  // the bias
    z.resize(dy.size());
    for (size_t i = z.size(); i-- > 0;) {
      const float *token = &x[i / outputs * inputs], *row = &weights[i % outputs * inputs];
      z[i] = float(z[i % outputs] + dot_product(token, 1, row, 1, inputs).total());
      (*dz)[i] = through_gelu(z[i], dy[i]);
    }
    call.input("z", std::move(z));
  } else {
    call.scalar<NoArray>("z", NoArray{});
  }
  call.in_out("dy", {tokens, outputs}, std::move(dy), [=](size_t i) { return (*dz)[i]; });

  // Adds `count` of dz, `step` apart, each times factor(k). Returns what their errors may add.
  const auto add_up = [=](Sum& sum, size_t first, size_t step, size_t count, auto factor) {
    double errors = 0;
    for (size_t k = 0; k < count; ++k) {
      sum.add((*dz)[first + k * step].value * factor(k));
      errors += std::pow((*dz)[first + k * step].bound * factor(k), 2);
    }
    return std::sqrt(errors);
  };
  call.output<float>("dx", {tokens, inputs}, [=](size_t i) {
    Sum sum;
    const double slack = add_up(sum, i / inputs * outputs, 1, outputs,
                                [&](size_t o) { return weights[o * inputs + i % inputs]; });
    return Expected{sum.total(), sum.expected().bound + slack};
  });
  accumulate(call, "dweights", {outputs, inputs}, random, [=](size_t i, Sum& sum) {
    return add_up(sum, i / inputs, outputs, tokens,
                  [&](size_t t) { return x[t * inputs + i % inputs]; });
  });
  if (contains(one.data, "no bias")) {
    call.scalar<NoArray>("dbias", NoArray{});
  } else {
    accumulate(call, "dbias", {outputs}, random, [=](size_t o, Sum& sum) {
      return add_up(sum, o, outputs, tokens, [](size_t) { return 1.0; });
    });
  }
  add_sizes(call, {"tokens", "inputs", "outputs"}, one.shape);
  return call;
}

Call make_two_tables_backward(const Case& one, Random& random) {
  const int64_t length = one.shape[1], count = one.shape[0] * length;
  const std::vector<int> tokens = skewed_tokens(random, count, one.shape[3]);
  std::vector<int> positions(count);
  for (int64_t i = 0; i < count; ++i) positions[i] = int(i % length);
  Call call;
  call.input("tokens", tokens);
  const auto dy = call.input("dy", random.uniform(count * one.shape[2]));
  add_table(call, "dtokens", one.shape[3], tokens, dy, random);
  add_table(call, "dpositions", length, positions, dy, random);
  add_sizes(call, {"batch", "length", "width"}, one.shape);
  return call;
}

Call make_smoothed_loss(const Case& one, Random& random) {
  const float smoothing = contains(one.data, "smoothed") ? 0.1F : 0;
  Call call;
  const float scale = add_loss<float>(call, one, random, one.shape[1], smoothing);
  call.scalar<float>("scale", scale);
  call.scalar<float>("smoothing", smoothing);
  return call;
}

}  // namespace lab
