// A model's parameters as one flat array on the host: from a file, to a file, or from a seed.
#pragma once

#include "gpt2/files/config.hpp"
#include "gpt2/files/safetensors.hpp"

namespace lab::capstone {

// Downloads it if need be, and checks that it holds every tensor of that layout.
TensorFile open_parameters(const ModelFiles& files, const Layout& layout);
std::vector<float> read_parameters(const TensorFile& file, const Layout& layout);

// As GPT-2 began its training.
std::vector<float> seeded_parameters(const Layout& layout, uint64_t seed);

// Parameters or their gradients, named and laid out as transformers has them. They refer to `flat`.
std::vector<Tensor> tensors_in(std::span<const float> flat, const Layout& layout);

}  // namespace lab::capstone
