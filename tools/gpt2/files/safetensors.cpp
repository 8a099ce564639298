#include "gpt2/files/safetensors.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>
#include <fstream>
#include <numeric>

#include "gpt2/data/loops.hpp"
#include "platform/errors.hpp"
#include "platform/json.hpp"
#include "platform/text.hpp"

namespace lab::capstone {
namespace {

constexpr uint64_t kLargestHeader = uint64_t{16} << 20;

size_t elements_in(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), size_t{1}, std::multiplies());
}

Json notes_for(const std::string& kind) { return {{"format", "pt"}, {"kernel_lab", kind}}; }

// Fewer bytes, if the file ends first.
std::string bytes_at(const fs::path& path, uint64_t offset, uint64_t count) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw UsageError("cannot read " + path.string() + ": " + std::strerror(errno));
  std::string bytes(count, '\0');
  file.seekg(std::streamoff(offset)).read(bytes.data(), std::streamsize(count));
  return bytes.erase(size_t(file.gcount()));
}

}  // namespace

TensorFile::TensorFile(fs::path path) : path_(std::move(path)) {
  const std::string start = bytes_at(path_, 0, 32);
  if (start.starts_with("version https://git-lfs"))
    refuse("is only a pointer of Git LFS. `git lfs pull` fetches the weights");
  const uint64_t size = fs::file_size(path_);
  uint64_t header_size = 0;
  if (size <= sizeof header_size) refuse(fmt::format("is cut off after {} bytes", size));
  std::memcpy(&header_size, start.data(), sizeof header_size);
  if (header_size > kLargestHeader || start[sizeof header_size] != '{')
    refuse("is not a safetensors file");
  const uint64_t data = sizeof header_size + header_size;
  if (size < data) refuse("is cut off within its header");

  uint64_t whole = data;
  try {
    const Json header = Json::parse(bytes_at(path_, sizeof header_size, header_size));
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") continue;
      const auto [begin, end] = entry.at("data_offsets").get<std::array<uint64_t, 2>>();
      if (begin > end || end > INT64_MAX) refuse("has a damaged header");
      entries_[name] = {entry.at("dtype"), entry.at("shape").get<Shape>(), data + begin,
                        data + end};
      whole = std::max(whole, data + end);
    }
  } catch (const Json::exception&) {
    refuse("has a damaged header");
  }
  if (size < whole)
    refuse(fmt::format("is cut off: it has {} of its {} bytes", with_commas(size),
                       with_commas(whole)));
}

void TensorFile::refuse(const std::string& why) const {
  const bool is_download = fs::is_symlink(path_) && contains(path_.string(), "/snapshots/");
  throw UsageError(path_.string() + " " + why + "." +
                   (is_download ? " Delete it, and it will be downloaded again." : ""));
}

void TensorFile::require(const std::string& name, const Shape& shape) const {
  if (!has(name)) refuse("is not of the GPT-2 that config.json describes: it has no " + name);
  const Entry& entry = entries_.at(name);
  if (entry.shape != shape) {
    refuse(fmt::format("is not of the GPT-2 that config.json describes: {} is {}, not {}", name,
                       fmt::join(entry.shape, " x "), fmt::join(shape, " x ")));
  }
  if (entry.type != "F32" && entry.type != "F16" && entry.type != "BF16")
    refuse(fmt::format("holds {} as {}, not as F32, F16 or BF16", name, shorten(entry.type, 20)));
  if (entry.end - entry.begin != elements_in(shape) * (entry.type == "F32" ? 4 : 2))
    refuse("has a damaged header");
}

std::vector<float> TensorFile::read(const std::string& name) const {
  const Entry& entry = entries_.at(name);
  const std::string bytes = bytes_at(path_, entry.begin, entry.end - entry.begin);
  if (bytes.size() != entry.end - entry.begin) refuse("was cut off while it was being read");
  std::vector<float> values = entry.type == "F32"   ? floats_in<float>(bytes)
                              : entry.type == "F16" ? floats_in<Half>(bytes)
                                                    : floats_in<Bf16>(bytes);
  if (!all_finite(values)) refuse("is damaged: " + name + " holds NaN or infinity");
  return values;
}

std::string tensor_file_of(const std::vector<Tensor>& tensors, const std::string& kind) {
  Json header{{"__metadata__", notes_for(kind)}};
  size_t size = 0;
  for (const Tensor& tensor : tensors) {
    const size_t begin = std::exchange(size, size + elements_in(tensor.shape) * sizeof(float));
    header[tensor.name] = {
        {"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, size}}};
  }
  std::string text = to_text(header);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t header_size = text.size();
  std::string bytes(reinterpret_cast<const char*>(&header_size), sizeof header_size);
  bytes.reserve(bytes.size() + text.size() + size);
  bytes += text;
  for (const Tensor& tensor : tensors) {
    std::vector<float> values(elements_in(tensor.shape));
    tensor.fill(values);
    bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float));
  }
  return bytes;
}

bool holds_tensors_of(const std::string& bytes, const std::string& kind) {
  return bytes.size() > sizeof(uint64_t) &&
         std::string_view(bytes)
             .substr(sizeof(uint64_t))
             .starts_with("{\"__metadata__\":" + to_text(notes_for(kind)));
}

}  // namespace lab::capstone
