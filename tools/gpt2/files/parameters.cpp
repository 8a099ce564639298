#include "gpt2/files/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "check/random.hpp"
#include "gpt2/data/loops.hpp"
#include "platform/errors.hpp"

namespace lab::capstone {
namespace {

constexpr const char* kPrefix = "transformer.";  // which OpenAI's own files leave out

struct Parameter {
  enum class Kind { Table, Weights, Gain, Bias };
  std::string name;
  Kind kind;
  size_t offset;
  Shape shape;  // in a file, where a matrix of weights is inputs x outputs: the transpose of ours

  [[nodiscard]] size_t size() const { return shape.front() * (shape.size() == 2 ? shape[1] : 1); }
};

std::vector<Parameter> parameters_of(const Layout& layout) {
  using Kind = Parameter::Kind;
  std::vector<Parameter> all{
      {"wte.weight", Kind::Table, Layout::token_table(), {layout.vocabulary, layout.width}},
      {"wpe.weight", Kind::Table, layout.position_table(), {layout.context, layout.width}}};
  const auto add_norm = [&](const std::string& name, const gpt2::Norm& norm) {
    all.push_back({name + ".weight", Kind::Gain, norm.gain, {layout.width}});
    all.push_back({name + ".bias", Kind::Bias, norm.bias, {layout.width}});
  };
  const auto add_linear = [&](const std::string& name, const gpt2::Linear& linear) {
    all.push_back(
        {name + ".weight", Kind::Weights, linear.weights, {linear.inputs, linear.outputs}});
    all.push_back({name + ".bias", Kind::Bias, linear.bias, {linear.outputs}});
  };
  for (int index = 0; index < layout.layers; ++index) {
    const gpt2::Layer layer = layout.layer(index);
    const std::string block = fmt::format("h.{}.", index);
    add_norm(block + "ln_1", layer.attention_norm);
    add_linear(block + "attn.c_attn", layer.qkv);
    add_linear(block + "attn.c_proj", layer.projection);
    add_norm(block + "ln_2", layer.mlp_norm);
    add_linear(block + "mlp.c_fc", layer.up);
    add_linear(block + "mlp.c_proj", layer.down);
  }
  add_norm("ln_f", layout.final_norm());
  return all;
}

std::string name_in(const TensorFile& file, const Parameter& parameter) {
  return file.has(kPrefix + parameter.name) ? kPrefix + parameter.name : parameter.name;
}

}  // namespace

TensorFile open_parameters(const ModelFiles& files, const Layout& layout) {
  TensorFile file(files.get("model.safetensors",
                            "Weights in another format, or in several files, are not read."));
  for (const Parameter& parameter : parameters_of(layout))
    file.require(name_in(file, parameter), parameter.shape);
  const std::string further = fmt::format("h.{}.ln_1.weight", layout.layers);
  if (file.has(further) || file.has(kPrefix + further))
    throw UsageError("model.safetensors of " + files.name() +
                     " has more layers than its config.json says");
  return file;
}

std::vector<float> read_parameters(const TensorFile& file, const Layout& layout) {
  std::vector<float> flat = zeros(layout.size());
  for (const Parameter& parameter : parameters_of(layout)) {
    const std::vector<float> values = file.read(name_in(file, parameter));
    const size_t rows = parameter.kind == Parameter::Kind::Weights ? parameter.shape[0] : 1;
    transpose(values, rows, &flat[parameter.offset]);
  }
  return flat;
}

std::vector<float> seeded_parameters(const Layout& layout, uint64_t seed) {
  Random random(seed);
  std::vector<float> flat = zeros(layout.size());
  for (const Parameter& parameter : parameters_of(layout)) {
    float* const values = &flat[parameter.offset];
    if (parameter.kind == Parameter::Kind::Gain) std::fill_n(values, parameter.size(), 1.0F);
    if (parameter.shape.size() == 1) continue;
    // Two layers of each block add to the residual stream, which must not grow with the depth.
    const bool adds = parameter.name.ends_with("c_proj.weight");
    const float deviation = 0.02F / (adds ? std::sqrt(2 * float(layout.layers)) : 1);
    std::copy_n(random.normal(parameter.size(), 0, deviation).data(), parameter.size(), values);
  }
  return flat;
}

std::vector<Tensor> tensors_in(std::span<const float> flat, const Layout& layout) {
  std::vector<Tensor> tensors;
  for (const Parameter& parameter : parameters_of(layout)) {
    const size_t rows = parameter.kind == Parameter::Kind::Weights ? parameter.shape[1] : 1;
    const auto ours = flat.subspan(parameter.offset, parameter.size());
    tensors.push_back({kPrefix + parameter.name, parameter.shape,
                       [=](std::span<float> theirs) { transpose(ours, rows, theirs.data()); }});
  }
  return tensors;
}

}  // namespace lab::capstone
