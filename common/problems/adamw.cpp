// AdamW over all the tensors of a model shaped like GPT-2.
#include <numeric>

#include "problems/tensor_lists.hpp"

namespace lab {

std::vector<size_t> ragged_sizes(int64_t count, int64_t most) {
  Random random(count);
  std::vector<size_t> sizes(count, most);
  for (int64_t i = 1; i < count; ++i) sizes[i] = i % 5 == 2 ? 0 : random.below(most + 1);
  return sizes;
}

ScatteredTensors::ScatteredTensors(int64_t count, int64_t most) : sizes(ragged_sizes(count, most)) {
  for (int i = 0; i < count; ++i) {
    starts.push_back(owner.size());
    owner.insert(owner.end(), sizes[i], i);
    owner.insert(owner.end(), 1 + i % 3, -1);
  }
}

namespace {

// Token and position embeddings; twelve tensors in each layer; the last norm.
std::vector<size_t> adamw_model(size_t layers, size_t w, size_t vocabulary) {
  std::vector<size_t> sizes{vocabulary * w, w * 4 / 3 * w};
  for (size_t layer = 0; layer < layers; ++layer) {
    sizes.insert(sizes.end(),
                 {w, w, 3 * w * w, 3 * w, w * w, w, w, w, 4 * w * w, 4 * w, 4 * w * w, w});
  }
  sizes.insert(sizes.end(), {w, w});
  return sizes;
}

struct AdamwElement {
  Expected param, mean, square;
};

// torch.optim.AdamW at its defaults, in fp64. The bounds add up what each step may round away.
AdamwElement adamw_steps(double param, double grad, double mean, double square, int steps) {
  constexpr double kRate = 1e-3, kBeta1 = 0.9, kBeta2 = 0.999, kEpsilon = 1e-8, kDecay = 1e-2;
  const double mean_size = std::max(std::abs(mean), std::abs(grad));
  double param_size = 0, power1 = 1, power2 = 1;
  for (int step = 1; step <= steps; ++step) {
    power1 *= kBeta1, power2 *= kBeta2;
    mean = kBeta1 * mean + (1 - kBeta1) * grad;
    square = kBeta2 * square + (1 - kBeta2) * grad * grad;
    const double gain = kRate / (1 - power1) / (std::sqrt(square / (1 - power2)) + kEpsilon);
    param_size += std::abs(param) + (3 + 2 * step) * gain * mean_size;
    param = param * (1 - kRate * kDecay) - gain * mean;
  }
  return {within_roundings(param, 4, param_size), within_roundings(mean, 4 * steps, mean_size),
          within_roundings(square, 5 * steps)};
}

Call make_adamw(const Case& one, Random& random) {
  const int64_t layers = one.shape[0], width = one.shape[1];
  const auto sizes = std::make_shared<const std::vector<size_t>>(
      one.data == "ragged" ? ragged_sizes(12 * layers + 4, width * width)
                           : adamw_model(layers, width, one.shape[2]));
  const size_t total = std::accumulate(sizes->begin(), sizes->end(), size_t{0});
  std::vector<float> params = random.uniform(total), grads = random.uniform(total, -0.1F, 0.1F),
                     means = random.uniform(total, -0.01F, 0.01F),
                     squares = random.uniform(total, 1e-6F, 1e-4F);
  // Some elements have seen almost no gradient, or none: there epsilon matters.
  for (size_t i = 5; i < total; i += 97) {
    const float tiny = i % 2 == 0 ? 0 : 1e-7F;
    grads[i] *= tiny, means[i] *= tiny, squares[i] *= tiny * tiny;
  }
  // A moved vector keeps its memory, which the call then owns.
  const auto after = [sizes, p = params.data(), g = grads.data(), m = means.data(),
                      v = squares.data(), steps = int(one.shape[3])](Expected AdamwElement::*part) {
    return [=, held = sizes](size_t i) { return adamw_steps(p[i], g[i], m[i], v[i], steps).*part; };
  };
  Call call;
  const auto update = [&](const char* name, std::vector<float>& values, auto part) {
    constexpr size_t kEnough = 1 << 20;
    call.in_out(name, {int64_t(total)}, std::move(values), after(part)).most_compared = kEnough;
  };
  update("params", params, &AdamwElement::param);
  call.input("grads", std::move(grads));
  update("means", means, &AdamwElement::mean);
  update("squares", squares, &AdamwElement::square);
  call.scalar<HostSizes>("host_sizes", HostSizes{sizes->data()});
  call.scalar<int>("count", sizes->size());
  call.scalar<int>("steps", one.shape[3]);
  return call;
}

Cost adamw_cost(const Shape& size) {
  const auto layers = double(size[0]), w = double(size[1]);
  const double elements =
      w * (double(size[2]) + std::floor(w * 4 / 3) + layers * (12 * w + 13) + 2);
  return {7 * 4 * elements * double(size[3]), 14 * elements * double(size[3])};
}

const ProblemRegistration kAdamw({
    .name = "adamw",
    .statement = "Take steps 1 to `steps` of AdamW, at PyTorch's defaults and with the same "
                 "gradient, on `count` tensors that lie end to end. host_sizes is in host memory.",
    .signature = "void solve(float* params, const float* grads, float* means, float* squares, "
                 "const size_t* host_sizes, int count, int steps)",
    .dimensions = {"layers", "width", "vocabulary", "steps"},
    .make = make_adamw,
    .cost = adamw_cost,
    .cases = cases({{1, 1, 1, 1}, {1, 7, 65, 3}, {1, 8, 257, 1}}) +
             cases({{7, 5, 1, 1}, {1, 47, 1, 1}}, "ragged"),
    .large_cases = cases({{2, 32, 100, 5}}),
    .cpu_size = {12, 8, 512, 1},
    .gpu_size = {12, 256, 8192, 1},
});

}  // namespace
}  // namespace lab
