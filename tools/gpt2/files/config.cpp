#include "gpt2/files/config.hpp"

#include <fmt/format.h>

#include "gpt2/files/json_file.hpp"
#include "platform/text.hpp"

namespace lab::capstone {
namespace {

// The settings that change the arithmetic, each as GPT-2 has it, which is also its default.
Json fixed_settings() {
  return {{"activation_function", "gelu_new"},
          {"layer_norm_epsilon", 1e-5},
          {"scale_attn_weights", true},
          {"scale_attn_by_inverse_layer_idx", false},
          {"add_cross_attention", false},
          {"tie_word_embeddings", true},
          {"n_inner", nullptr}};
}

Layout layout_in(Json config, const std::string& source) {
  if (config.value("model_type", "") != "gpt2") {
    throw UsageError(fmt::format("{} is not a GPT-2: its model_type is {}", source,
                                 shorten(to_text(config["model_type"]), 40)));
  }
  const auto size = [&](const char* name, int64_t usual) {
    return int(std::clamp<int64_t>(config.value(name, usual), -1, INT32_MAX));
  };
  const Layout layout{size("n_layer", 12), size("n_head", 12), size("n_embd", 768),
                      size("vocab_size", 50'257), size("n_positions", 1024)};
  require_runnable(layout, source);

  // These are other ways to say the same.
  const Json activation = config.value("activation_function", Json());
  if (activation == "gelu_pytorch_tanh" || activation == "gelu_fast")
    config.erase("activation_function");
  if (config["n_inner"] == 4 * layout.width) config.erase("n_inner");
  const Json settings = fixed_settings();
  for (const auto& [name, usual] : settings.items()) {
    if (config.value(name, usual) == usual) continue;
    throw UsageError(
        fmt::format("{} is a kind of GPT-2 that the course has no kernels for: {} is {}", source,
                    name, shorten(to_text(config[name]), 40)));
  }
  return layout;
}

}  // namespace

Layout read_config(const ModelFiles& files) {
  return read_json(files.get("config.json", "A model's folder or name goes after --model."),
                   [&](const Json& config) { return layout_in(config, files.name()); });
}

void require_runnable(const Layout& layout, const std::string& source) {
  const auto require = [&](const char* name, int value, int most) {
    if (value < 1 || value > most)
      throw UsageError(fmt::format("{}: {} must be from 1 to {}", source, name, with_commas(most)));
  };
  require("the number of layers", layout.layers, 256);
  require("the width", layout.width, 4096);
  require("the number of heads", layout.heads, layout.width);
  require("the vocabulary", layout.vocabulary, 1 << 18);
  require("the context", layout.context, 1 << 14);
  if (layout.width % layout.heads != 0)
    throw UsageError(source + ": the heads must share the width equally");
  require("the width of a head", layout.head_width(), 128);
}

std::string config_text(const Layout& layout, int end_of_text) {
  const Json end = end_of_text < 0 ? Json() : Json(end_of_text);
  Json config = fixed_settings();
  config.update({{"model_type", "gpt2"},
                 {"architectures", Json::array({"GPT2LMHeadModel"})},
                 {"n_layer", layout.layers},
                 {"n_head", layout.heads},
                 {"n_embd", layout.width},
                 {"vocab_size", layout.vocabulary},
                 {"n_positions", layout.context},
                 {"bos_token_id", end},
                 {"eos_token_id", end}});
  for (const char* name : {"attn_pdrop", "embd_pdrop", "resid_pdrop"}) config[name] = 0.0;
  return to_text(config, 2) + "\n";
}

}  // namespace lab::capstone
