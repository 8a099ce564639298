// config.json, as Hugging Face's transformers reads and writes it for a GPT-2.
#pragma once

#include "gpt2/files/hub.hpp"
#include "gpt2/layout.hpp"

namespace lab::capstone {

using gpt2::Layout;

// Refuses, with the reason, any model that the course's kernels would run wrongly.
Layout read_config(const ModelFiles& files);
// The part of that which is about sizes. `source` is where they came from.
void require_runnable(const Layout& layout, const std::string& source);

// `end_of_text` is that token, or -1.
std::string config_text(const Layout& layout, int end_of_text);

}  // namespace lab::capstone
