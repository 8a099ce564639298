// The attention module of a GPT block, in fp32: project, attend causally, project again.
#include <algorithm>
#include <array>

#include "platform/parallel.hpp"
#include "problems/attention.hpp"

namespace lab {
namespace {

constexpr double kSelfAttentionTolerance = 1e-5;

// `length` is a multiple of 8. Separate totals let the compiler use vector instructions.
double self_attention_dot(const double* a, const double* b, int64_t length) {
  std::array<double, 8> sums{};
  for (int64_t i = 0; i < length; i += 8) {
#pragma GCC unroll 8
    for (int k = 0; k < 8; ++k) sums[k] += a[i + k] * b[i + k];
  }
  return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7];
}

// nn.Linear. Rows go in groups, so that each weight is fetched from memory once for several.
std::vector<double> self_attention_linear(const std::vector<double>& in,
                                          std::span<const float> narrow_weights,
                                          std::span<const float> bias) {
  constexpr size_t kGroup = 16;
  const std::vector<double> weights(narrow_weights.begin(), narrow_weights.end());
  const size_t outputs = bias.size(), inputs = weights.size() / outputs, rows = in.size() / inputs;
  std::vector<double> out(rows * outputs);
  parallel_for((rows + kGroup - 1) / kGroup, [&](size_t group) {
    for (size_t j = 0; j < outputs; ++j) {
      for (size_t row = group * kGroup; row < std::min(rows, (group + 1) * kGroup); ++row) {
        out[row * outputs + j] =
            bias[j] + self_attention_dot(&in[row * inputs], &weights[j * inputs], int64_t(inputs));
      }
    }
  });
  return out;
}

std::vector<double> self_attention_heads(const std::vector<double>& qkv, int64_t tokens,
                                         int64_t width, int64_t d) {
  std::vector<double> out(qkv.size() / 3);
  parallel_for(out.size() / width, [&](size_t row) {
    const size_t seen = row % tokens + 1;
    std::vector<double> scores(seen);
    for (int64_t column = 0; column < width; column += d) {
      const double* first = &qkv[(row + 1 - seen) * 3 * width + column];
      for (size_t j = 0; j < seen; ++j) {
        scores[j] =
            self_attention_dot(&qkv[row * 3 * width + column], first + (3 * j + 1) * width, d) /
            std::sqrt(double(d));
      }
      const double top = *std::max_element(scores.begin(), scores.end());
      double total = 0;
      for (double& score : scores) total += score = std::exp(score - top);
      for (size_t j = 0; j < seen; ++j) {
        const double weight = scores[j] / total, *value = first + (3 * j + 2) * width;
        for (int64_t c = 0; c < d; ++c) out[row * width + column + c] += weight * value[c];
      }
    }
  });
  return out;
}

Call make_self_attention(const Case& one, Random& random) {
  const int64_t batch = one.shape[0], tokens = one.shape[1], width = one.shape[2],
                heads = one.shape[3];
  if (width % heads != 0) {
    throw UsageError(std::to_string(heads) + " heads do not divide a width of " +
                     std::to_string(width));
  }
  require_head_size(width / heads);
  const float range = 1 / std::sqrt(float(width));  // as nn.Linear starts out
  Call call;
  const auto x = call.input("x", random.normal(batch * tokens * width));
  const auto w_qkv = call.input("w_qkv", random.uniform(3 * width * width, -range, range));
  const auto b_qkv = call.input("b_qkv", random.uniform(3 * width, -range, range));
  const auto w_out = call.input("w_out", random.uniform(width * width, -range, range));
  const auto b_out = call.input("b_out", random.uniform(width, -range, range));

  const auto qkv = self_attention_linear({x.begin(), x.end()}, w_qkv, b_qkv);
  const auto expected = std::make_shared<std::vector<double>>(
      self_attention_linear(self_attention_heads(qkv, tokens, width, width / heads), w_out, b_out));
  call.output<float>("out", {batch, tokens, width}, [expected](size_t i) {
    return Expected{(*expected)[i], kSelfAttentionTolerance};
  });
  call.scalar<int>("batch", batch);
  call.scalar<int>("tokens", tokens);
  call.scalar<int>("width", width);
  call.scalar<int>("heads", heads);
  return call;
}

const ProblemRegistration kSelfAttention({
    .name = "self_attention",
    .statement =
        "GPT's causal self-attention, to within 1e-5. x and out are [batch][tokens][width]. "
        "x w_qkv' + b_qkv gives each token's q, k and v side by side, each cut into `heads` heads "
        "of 64, 96 or 128. Attend with scale 1 / sqrt(head size), join the heads, and apply w_out "
        "and b_out. Weights are stored [out][in], as nn.Linear does.",
    .signature = "void solve(const float* x, const float* w_qkv, const float* b_qkv, "
                 "const float* w_out, const float* b_out, float* out, int batch, int tokens, "
                 "int width, int heads)",
    .dimensions = {"batch", "tokens", "width", "heads"},
    .make = make_self_attention,
    .cost =
        [](const Shape& size) {
          const auto tokens = double(size[1]), rows = double(size[0]) * tokens,
                     width = double(size[2]);
          return Cost{8 * rows * width + 16 * width * (width + 1),
                      8 * rows * width * width + 2 * rows * (tokens + 1) * width};
        },
    .cases = cases({{1, 1, 64, 1}, {1, 7, 96, 1}, {2, 3, 128, 2}, {1, 65, 64, 1}}),
    .large_cases = cases({{1, 33, 256, 2}, {2, 131, 192, 2}}),
    .cpu_size = {1, 64, 64, 1},
    .gpu_size = {32, 256, 768, 8},
    .baseline = "self_attention.cu",
});

}  // namespace
}  // namespace lab
