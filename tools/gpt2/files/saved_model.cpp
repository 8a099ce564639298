#include "gpt2/files/saved_model.hpp"

#include <fmt/format.h>

#include <fstream>

#include "gpt2/files/parameters.hpp"
#include "platform/errors.hpp"

namespace lab::capstone {
namespace {

constexpr const char *kWeightsName = "model.safetensors", *kModelKind = "model";

std::string start_of(const fs::path& file) {
  std::string bytes(256, '\0');
  std::ifstream(file, std::ios::binary).read(bytes.data(), std::streamsize(bytes.size()));
  return bytes;
}

}  // namespace

SavedModel::SavedModel(fs::path folder, const Layout& layout, const Vocabulary& vocabulary)
    : folder_(std::move(folder)), layout_(layout), descriptions_(files_of(vocabulary)) {
  descriptions_["config.json"] = config_text(layout, vocabulary.end_of_text);
  const auto refuse = [&](const std::string& name) {
    throw UsageError(
        fmt::format("{} belongs to another model, so it is left alone. Name another "
                    "folder with --out.",
                    (folder_ / name).string()));
  };
  for (const auto& [name, content] : descriptions_) {
    if (fs::exists(folder_ / name) && read_file(folder_ / name) != content) refuse(name);
  }
  if (fs::exists(folder_ / "tokenizer.json")) refuse("tokenizer.json");  // it would be read first
  const fs::path weights = folder_ / kWeightsName;
  if (fs::exists(weights) &&
      !(fs::exists(folder_ / "config.json") && holds_tensors_of(start_of(weights), kModelKind)))
    refuse(kWeightsName);
  require_writable(weights);
}

void SavedModel::save(std::span<const float> parameters) const {
  for (const auto& [name, content] : descriptions_) {
    if (!fs::exists(folder_ / name)) write_file(folder_ / name, content);
  }
  write_file(folder_ / kWeightsName, tensor_file_of(tensors_in(parameters, layout_), kModelKind));
}

bool SavedModel::has_file(const fs::path& file) const {
  const std::string name = file.filename();
  std::error_code absent;
  return (descriptions_.contains(name) || name == kWeightsName || name == "tokenizer.json") &&
         fs::equivalent(fs::absolute(file).parent_path(), folder_, absent);
}

fs::path unused_model_folder() {
  for (int number = 1;; ++number) {
    fs::path folder = number == 1 ? "gpt2-trained" : fmt::format("gpt2-trained-{}", number);
    if (!fs::exists(fs::symlink_status(folder))) return folder;
  }
}

}  // namespace lab::capstone
