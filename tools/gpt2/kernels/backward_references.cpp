#include "gpt2/kernels/references.hpp"
#include "problems/backward.hpp"

namespace lab::capstone::reference {
namespace {

// What passed between one query and one key.
struct Pair {
  Pair(Prediction& p, const Heads& heads, const Attended& attended, Matrix d_out, size_t query,
       size_t key) {
    const double scale = 1 / std::sqrt(double(d_out.cols));
    const Estimate score = dot(p.row(heads.q(), query), p.row(heads.k(), key));
    const Estimate own = dot(p.row(d_out, query), p.row(heads.v(), key));
    const Estimate mean = dot(p.row(d_out, query), p.row(attended.out, query));
    weight.value = std::exp(score.value * scale - p.row(attended.lse, query)[0]);
    weight.size = weight.value * looseness(score.size * scale);
    d_product = {weight.value * (own.value - mean.value) * scale,
                 weight.size * (own.size + mean.size) * scale};
  }

  Estimate weight, d_product;
};

void add_multiple(std::vector<Estimate>& sums, Estimate factor, Row row) {
  for (size_t c = 0; c < row.size(); ++c)
    sums[c].add(factor.value * row[c], factor.size * std::abs(row[c]));
}

std::vector<Estimate> starting_from(Row row) {
  std::vector<Estimate> sums(row.size());
  add_multiple(sums, {1, 1}, row);
  return sums;
}

void expect_row(Prediction& p, const char* name, Matrix array, size_t row,
                const std::vector<Estimate>& values) {
  for (size_t c = 0; c < values.size(); ++c) p.expect(name, array, row, c, values[c]);
}

double slope_of_gelu(double x) {
  constexpr double kStep = 1e-5;
  return (gelu_in_fp64(x + kStep) - gelu_in_fp64(x - kStep)) / (2 * kStep);
}

}  // namespace

Forecast loss(Matrix logits, Indices targets, Matrix losses) {
  return {size_t(logits.rows), kClaim * logits.cols, [=](size_t i, Prediction& p) {
            const Row row = p.row(logits, i);
            const auto target = size_t(p.at(targets, i));
            const double top = *std::max_element(row.begin(), row.end());
            double total = 0;
            for (const float logit : row) total += std::exp(logit - top);
            const double lse = top + std::log(total);
            p.expect("losses", losses, i, 0,
                     {lse - row[target], 1 + std::abs(lse) + std::abs(row[target])});
            for (size_t c = 0; c < row.size(); ++c) {
              const double chance = std::exp(row[c] - lse), wanted = c == target ? 1 : 0;
              p.expect("logits", logits, i, c,
                       {(chance - wanted) / logits.rows,
                        (chance * looseness(std::abs(lse)) + wanted) / logits.rows});
            }
          }};
}

// A part is a row of dx, or after those, a row of the weights' gradient with its bias.
Forecast linear_backward(Matrix x, const LinearWeights& layer, Matrix before_gelu, Matrix dy,
                         Matrix dx, const LinearWeights& d_layer) {
  const size_t tokens = x.rows, outputs = dy.cols;
  return {tokens + outputs, (kClaim + 2 * tokens * outputs / (tokens + outputs)) * x.cols,
          [=](size_t i, Prediction& p) {
            const auto dz = [&](size_t token, size_t output) {
              const double incoming = p.row(dy, token)[output];
              const double slope = before_gelu.data == nullptr
                                       ? 1
                                       : slope_of_gelu(p.row(before_gelu, token)[output]);
              return Estimate{incoming * slope, std::abs(incoming)};
            };
            if (i < tokens) {
              std::vector<Estimate> sums(x.cols);
              for (size_t o = 0; o < outputs; ++o)
                add_multiple(sums, dz(i, o), p.row(layer.weights, o));
              return expect_row(p, "dx", dx, i, sums);
            }
            const size_t output = i - tokens;
            std::vector<Estimate> sums = starting_from(p.row(d_layer.weights, output));
            const bool has_bias = d_layer.bias.data != nullptr;
            Estimate bias = sum_of({has_bias ? p.row(d_layer.bias, 0)[output] : 0});
            for (size_t token = 0; token < tokens; ++token) {
              const Estimate factor = dz(token, output);
              add_multiple(sums, factor, p.row(x, token));
              bias.add(factor.value, factor.size);
            }
            expect_row(p, "dweights", d_layer.weights, output, sums);
            if (has_bias) p.expect("dbias", d_layer.bias, 0, output, bias);
          }};
}

// A part is a row of dx; the last is the gradients of the gain and the bias.
Forecast norm_backward(Matrix x, const NormWeights& norm, Matrix dy, Matrix dx,
                       const NormWeights& d_norm) {
  const size_t rows = x.rows, cols = x.cols;
  const auto predict_parameters = [=](Prediction& p) {
    std::vector<Estimate> gain = starting_from(p.row(d_norm.gain, 0));
    std::vector<Estimate> bias = starting_from(p.row(d_norm.bias, 0));
    for (size_t r = 0; r < rows; ++r) {
      const Row row = p.row(x, r), incoming = p.row(dy, r);
      const Spread spread(row);
      for (size_t c = 0; c < cols; ++c) {
        const Estimate normed = spread.normed(row[c]);
        gain[c].add(incoming[c] * normed.value, std::abs(incoming[c]) * normed.size);
        bias[c].add(incoming[c]);
      }
    }
    expect_row(p, "dgain", d_norm.gain, 0, gain);
    expect_row(p, "dbias", d_norm.bias, 0, bias);
  };
  return {rows + 1, kClaim * cols, [=](size_t i, Prediction& p) {
            if (i == rows) return predict_parameters(p);
            const Row row = p.row(x, i), incoming = p.row(dy, i), gain = p.row(norm.gain, 0);
            const Spread spread(row);
            const auto pull = [&](size_t c) {
              return double(incoming[c]) * gain[c] * spread.scale;
            };
            Estimate shift, stretch;
            for (size_t c = 0; c < cols; ++c) {
              const Estimate normed = spread.normed(row[c]);
              const double share = pull(c) / double(cols);
              shift.add(share);
              stretch.add(share * normed.value, std::abs(share) * normed.size);
            }
            for (size_t c = 0; c < cols; ++c) {
              const Estimate normed = spread.normed(row[c]);
              Estimate sum = sum_of({p.row(dx, i)[c], pull(c)});
              sum.add(-shift.value - normed.value * stretch.value,
                      shift.size + normed.size * stretch.size);
              p.expect("dx", dx, i, c, sum);
            }
          }};
}

Forecast key_gradients(const Heads& heads, const Attended& attended, Matrix d_out, const Heads& d) {
  const size_t length = heads.length, width = d_out.cols;
  return {size_t(d_out.rows), (2 * kClaim + 8 * length) * width, [=](size_t key, Prediction& p) {
            std::vector<Estimate> dk(width), dv(width);
            for (size_t query = key; query < key - key % length + length; ++query) {
              const Pair pair(p, heads, attended, d_out, query, key);
              add_multiple(dk, pair.d_product, p.row(heads.q(), query));
              add_multiple(dv, pair.weight, p.row(d_out, query));
            }
            expect_row(p, "dk", d.k(), key, dk);
            expect_row(p, "dv", d.v(), key, dv);
          }};
}

Forecast query_gradients(const Heads& heads, const Attended& attended, Matrix d_out,
                         const Heads& d) {
  const size_t length = heads.length, width = d_out.cols;
  return {size_t(d_out.rows), (kClaim + 8 * length) * width, [=](size_t query, Prediction& p) {
            std::vector<Estimate> dq(width);
            for (size_t key = query - query % length; key <= query; ++key)
              add_multiple(dq, Pair(p, heads, attended, d_out, query, key).d_product,
                           p.row(heads.k(), key));
            expect_row(p, "dq", d.q(), query, dq);
          }};
}

// A part is the two rows that one use adds to.
Forecast embed_backward(Indices tokens, Matrix dy, const Tables& d_tables, int sequences) {
  const size_t uses = dy.rows, length = uses / sequences;
  return {uses, 16 * uses + 4 * kClaim * dy.cols, [=](size_t i, Prediction& p) {
            const int token = p.at(tokens, i);
            std::vector<Estimate> of_token = starting_from(p.row(d_tables.tokens, token));
            std::vector<Estimate> of_place = starting_from(p.row(d_tables.positions, i % length));
            for (size_t use = 0; use < uses; ++use) {
              if (p.at(tokens, use) == token) add_multiple(of_token, {1, 1}, p.row(dy, use));
              if (use % length == i % length) add_multiple(of_place, {1, 1}, p.row(dy, use));
            }
            expect_row(p, "dtokens", d_tables.tokens, token, of_token);
            expect_row(p, "dpositions", d_tables.positions, i % length, of_place);
          }};
}

Forecast adamw(const AdamwArrays& arrays, const AdamwStep& step) {
  const size_t cols = arrays.parameters.cols;
  return {size_t(arrays.parameters.rows), 3 * kClaim * cols, [=](size_t i, Prediction& p) {
            constexpr double kBeta1 = gpt2::kBeta1, kBeta2 = gpt2::kBeta2;
            const Row before = p.row(arrays.parameters, i), gradient = p.row(arrays.gradients, i);
            const Row means = p.row(arrays.means, i), squares = p.row(arrays.squares, i);
            const double early1 = 1 - std::pow(kBeta1, step.number);
            const double early2 = 1 - std::pow(kBeta2, step.number);
            for (size_t c = 0; c < cols; ++c) {
              const double g = gradient[c];
              const Estimate mean = sum_of({kBeta1 * means[c], (1 - kBeta1) * g});
              const Estimate square = sum_of({kBeta2 * squares[c], (1 - kBeta2) * g * g});
              const double gain =
                  step.rate / early1 / (std::sqrt(square.value / early2) + gpt2::kEpsilon);
              p.expect("means", arrays.means, i, c, mean);
              p.expect("squares", arrays.squares, i, c, square);
              // A step is small beside a parameter, so the parameter's own size counts for less.
              p.expect("parameters", arrays.parameters, i, c,
                       {before[c] * (1 - double(step.rate) * step.decay) - gain * mean.value,
                        std::abs(before[c]) * (0.01 + step.rate * step.decay) + gain * mean.size});
            }
          }};
}

}  // namespace lab::capstone::reference
