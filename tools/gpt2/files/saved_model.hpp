// The folder that training saves into, which --model and Hugging Face's transformers both load.
#pragma once

#include <span>

#include "gpt2/files/config.hpp"
#include "gpt2/files/vocabulary.hpp"

namespace lab::capstone {

// A save replaces only the weights, in one step, so the folder never holds parts of two models.
class SavedModel {
 public:
  // Fails now if the folder holds anything that a save would spoil. It writes nothing yet.
  SavedModel(fs::path folder, const Layout& layout, const Vocabulary& vocabulary);

  void save(std::span<const float> parameters) const;
  // Whether a load of the model would read that file.
  [[nodiscard]] bool has_file(const fs::path& file) const;

 private:
  fs::path folder_;
  Layout layout_;
  std::map<std::string, std::string> descriptions_;  // the files other than the weights
};

// gpt2-trained, or gpt2-trained-2 and so on: the first that is not there.
fs::path unused_model_folder();

}  // namespace lab::capstone
