// A model's files: in a folder, or downloaded once into the cache that Hugging Face's tools share.
#pragma once

#include <optional>

#include "platform/files.hpp"

namespace lab::capstone {

class ModelFiles {
 public:
  // A folder if there is one of that name, and else a model on the hub.
  explicit ModelFiles(std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }
  // Without using the network.
  [[nodiscard]] std::optional<fs::path> at_hand(const std::string& file) const;
  // Nothing if the model has no such file.
  [[nodiscard]] std::optional<fs::path> find(const std::string& file) const;
  // The same, but that is an error, which ends with `advice`.
  [[nodiscard]] fs::path get(const std::string& file, const std::string& advice) const;

 private:
  std::string name_;
  fs::path cached_;  // empty for a folder
};

}  // namespace lab::capstone
