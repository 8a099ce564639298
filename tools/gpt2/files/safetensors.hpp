// The safetensors format: the size of a header, the header in JSON, and then the tensors' bytes.
#pragma once

#include <map>
#include <span>

#include "check/shape.hpp"
#include "platform/files.hpp"

namespace lab::capstone {

class TensorFile {
 public:
  // Fails, with the cause, if the file is cut off or of another kind.
  explicit TensorFile(fs::path path);

  [[nodiscard]] bool has(const std::string& name) const { return entries_.contains(name); }
  // Fails unless the tensor is there, with that shape, in fp32, fp16 or bf16.
  void require(const std::string& name, const Shape& shape) const;
  [[nodiscard]] std::vector<float> read(const std::string& name) const;

 private:
  struct Entry {
    std::string type;
    Shape shape;
    uint64_t begin, end;  // in the file
  };
  [[noreturn]] void refuse(const std::string& why) const;

  fs::path path_;
  std::map<std::string, Entry> entries_;
};

struct Tensor {
  std::string name;
  Shape shape;
  std::function<void(std::span<float>)> fill;
};

// A file's bytes, in fp32. `kind` is noted in the header, for holds_tensors_of().
std::string tensor_file_of(const std::vector<Tensor>& tensors, const std::string& kind);
bool holds_tensors_of(const std::string& bytes, const std::string& kind);

}  // namespace lab::capstone
