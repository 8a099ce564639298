#include "problems/gpt2_train_reference.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numbers>

namespace lab::gpt2 {
namespace {

// A row for each token, and the gradient of the loss by each value.
struct Rows {
  Rows(size_t count, size_t width) : width(width), values(count * width), slopes(count * width) {}
  double* value(size_t row) { return &values[row * width]; }
  double* slope(size_t row) { return &slopes[row * width]; }

  size_t width;
  std::vector<double> values, slopes;
};

template <class T>
double dot(const double* a, const T* b, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

template <class T>
void add_multiple(double* to, double factor, const T* from, size_t count) {
  for (size_t i = 0; i < count; ++i) to[i] += factor * from[i];
}

// Turns scores into probabilities, and returns their log-sum-exp.
double softmax(std::vector<double>& scores) {
  const double top = *std::max_element(scores.begin(), scores.end());
  double total = 0;
  for (const double score : scores) total += std::exp(score - top);
  const double log_sum = top + std::log(total);
  for (double& score : scores) score = std::exp(score - log_sum);
  return log_sum;
}

// The forward pass of one sequence. Each operation leaves a note of how to pass its gradient back.
class Pass {
 public:
  Pass(const Layout& layout, const float* parameters, std::span<const int> tokens,
       std::span<const int> targets)
      : layout_(layout), p_(parameters), count_(tokens.size()) {
    Rows* x = embed(tokens);
    for (int i = 0; i < layout.layers; ++i) {
      const Layer layer = layout.layer(i);
      x = add(x,
              linear(layer.projection, attend(linear(layer.qkv, norm(layer.attention_norm, x)))));
      x = add(x, linear(layer.down, gelu(linear(layer.up, norm(layer.mlp_norm, x)))));
    }
    score(product(layout.token_table(), layout.vocabulary, norm(layout.final_norm(), x)), targets);
  }
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

  // Adds the gradient of the sum of the losses. Call it once.
  void add_gradients_to(double* gradients) const {
    for (auto note = notes_.rbegin(); note != notes_.rend(); ++note) (*note)(gradients);
  }

  std::vector<double> losses;

 private:
  Rows* new_rows(size_t width) {
    return rows_.emplace_back(std::make_unique<Rows>(count_, width)).get();
  }

  Rows* embed(std::span<const int> tokens) {
    Rows* y = new_rows(layout_.width);
    for (size_t t = 0; t < count_; ++t) {
      for (const size_t entry : {layout_.token_table() + tokens[t] * y->width,
                                 layout_.position_table() + t * y->width}) {
        add_multiple(y->value(t), 1, p_ + entry, y->width);
        notes_.emplace_back([=](double* d) { add_multiple(d + entry, 1, y->slope(t), y->width); });
      }
    }
    return y;
  }

  Rows* add(Rows* a, Rows* b) {
    Rows* y = new_rows(a->width);
    for (Rows* x : {a, b}) {
      add_multiple(y->value(0), 1, x->value(0), y->values.size());
      notes_.emplace_back(
          [=](double*) { add_multiple(x->slope(0), 1, y->slope(0), y->values.size()); });
    }
    return y;
  }

  Rows* product(size_t weights, size_t outputs, Rows* x) {
    Rows* y = new_rows(outputs);
    for (size_t o = 0; o < outputs; ++o) {
      const size_t row = weights + o * x->width;
      for (size_t t = 0; t < count_; ++t) y->value(t)[o] = dot(x->value(t), p_ + row, x->width);
    }
    notes_.emplace_back([=, this](double* d) {
      for (size_t o = 0; o < outputs; ++o) {
        const size_t row = weights + o * x->width;
        for (size_t t = 0; t < count_; ++t) {
          add_multiple(x->slope(t), y->slope(t)[o], p_ + row, x->width);
          add_multiple(d + row, y->slope(t)[o], x->value(t), x->width);
        }
      }
    });
    return y;
  }

  Rows* add_bias(size_t bias, Rows* y) {
    for (size_t t = 0; t < count_; ++t) {
      add_multiple(y->value(t), 1, p_ + bias, y->width);
      notes_.emplace_back([=](double* d) { add_multiple(d + bias, 1, y->slope(t), y->width); });
    }
    return y;
  }

  Rows* linear(const Linear& of, Rows* x) {
    return add_bias(of.bias, product(of.weights, of.outputs, x));
  }

  Rows* norm(const Norm& of, Rows* x) {
    const size_t width = x->width;
    Rows* y = new_rows(width);
    for (size_t t = 0; t < count_; ++t) {
      std::vector<double> normed(x->value(t), x->value(t) + width);
      double mean = 0;
      for (const double value : normed) mean += value / double(width);
      for (double& value : normed) value -= mean;
      const double variance = dot(normed.data(), normed.data(), width) / double(width);
      const double scale = 1 / std::sqrt(variance + 1e-5);
      for (size_t c = 0; c < width; ++c) y->value(t)[c] = (normed[c] *= scale) * p_[of.gain + c];
      notes_.emplace_back([=, this](double* d) {
        double shift = 0, stretch = 0;
        for (size_t c = 0; c < width; ++c) {
          const double share = y->slope(t)[c] * p_[of.gain + c] / double(width);
          shift += share, stretch += share * normed[c];
        }
        for (size_t c = 0; c < width; ++c) {
          d[of.gain + c] += y->slope(t)[c] * normed[c];
          x->slope(t)[c] +=
              scale * (y->slope(t)[c] * p_[of.gain + c] - shift - normed[c] * stretch);
        }
      });
    }
    return add_bias(of.bias, y);
  }

  Rows* gelu(Rows* x) {
    constexpr double kC = std::numbers::sqrt2 * std::numbers::inv_sqrtpi, kA = 0.044715;
    const auto inner = [](double v) { return std::tanh(kC * (v + kA * v * v * v)); };
    Rows* y = new_rows(x->width);
    for (size_t i = 0; i < x->values.size(); ++i)
      y->values[i] = x->values[i] * (1 + inner(x->values[i])) / 2;
    notes_.emplace_back([=](double*) {
      for (size_t i = 0; i < x->values.size(); ++i) {
        const double v = x->values[i], t = inner(v);
        x->slopes[i] += y->slopes[i] * (1 + t + v * (1 - t * t) * kC * (1 + 3 * kA * v * v)) / 2;
      }
    });
    return y;
  }

  Rows* attend(Rows* qkv) {
    Rows* y = new_rows(layout_.width);
    for (size_t q = 0; q < y->width; q += layout_.head_width()) {
      for (size_t t = 0; t < count_; ++t) attend_one(qkv, y, t, q);
    }
    return y;
  }

  // Token t, in the head whose queries start at column q.
  void attend_one(Rows* qkv, Rows* y, size_t t, size_t q) {
    const size_t d = layout_.head_width(), k = q + y->width, v = k + y->width;
    const double scale = 1 / std::sqrt(double(d));
    std::vector<double> weights(t + 1);
    for (size_t s = 0; s <= t; ++s)
      weights[s] = scale * dot(qkv->value(t) + q, qkv->value(s) + k, d);
    softmax(weights);
    for (size_t s = 0; s <= t; ++s) add_multiple(y->value(t) + q, weights[s], qkv->value(s) + v, d);
    notes_.emplace_back([=](double*) {
      const double* d_out = y->slope(t) + q;
      const double delta = dot(d_out, y->value(t) + q, d);
      for (size_t s = 0; s <= t; ++s) {
        const double d_product = scale * weights[s] * (dot(d_out, qkv->value(s) + v, d) - delta);
        add_multiple(qkv->slope(t) + q, d_product, qkv->value(s) + k, d);
        add_multiple(qkv->slope(s) + k, d_product, qkv->value(t) + q, d);
        add_multiple(qkv->slope(s) + v, weights[s], d_out, d);
      }
    });
  }

  void score(Rows* logits, std::span<const int> targets) {
    for (size_t t = 0; t < count_; ++t) {
      std::vector<double> shares(logits->value(t), logits->value(t) + logits->width);
      losses.push_back(softmax(shares) - logits->value(t)[targets[t]]);
      shares[targets[t]] -= 1;
      std::copy(shares.begin(), shares.end(), logits->slope(t));
    }
  }

  Layout layout_;
  const float* p_;
  size_t count_;
  std::vector<std::unique_ptr<Rows>> rows_;
  std::vector<std::function<void(double* gradients)>> notes_;
};

void for_each_sequence(const Layout& layout, std::span<const float> parameters, const Batch& batch,
                       const std::function<void(const Pass&)>& use) {
  for (size_t first = 0; first < batch.tokens.size(); first += batch.length) {
    use(Pass(layout, parameters.data(), batch.tokens.subspan(first, batch.length),
             batch.targets.subspan(first, batch.length)));
  }
}

}  // namespace

std::vector<double> reference_losses(const Layout& layout, std::span<const float> parameters,
                                     const Batch& batch) {
  std::vector<double> losses;
  for_each_sequence(layout, parameters, batch, [&](const Pass& pass) {
    losses.insert(losses.end(), pass.losses.begin(), pass.losses.end());
  });
  return losses;
}

std::vector<double> reference_gradients(const Layout& layout, std::span<const float> parameters,
                                        const Batch& batch) {
  std::vector<double> gradients(layout.size());
  for_each_sequence(layout, parameters, batch,
                    [&](const Pass& pass) { pass.add_gradients_to(gradients.data()); });
  for (double& gradient : gradients) gradient /= double(batch.tokens.size());
  return gradients;
}

}  // namespace lab::gpt2
