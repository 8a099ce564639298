// Arrays on the device, as the model's host code sees them. They own nothing: Memory does.
#pragma once

#include <algorithm>
#include <deque>
#include <span>

#include "device/device.hpp"

namespace lab::capstone {

struct Matrix {
  float* data = nullptr;  // null for an array that is left out
  int rows = 0, cols = 0;

  [[nodiscard]] size_t size() const { return size_t(rows) * cols; }
  [[nodiscard]] Matrix slice(int first, int count) const {
    return {data + size_t(first) * cols, count, cols};
  }
  [[nodiscard]] Matrix top(int count) const { return slice(0, count); }
  [[nodiscard]] Matrix bottom(int count) const { return slice(rows - count, count); }
};

struct Indices {
  int* data = nullptr;
  int count = 0;
};

class Memory {
 public:
  explicit Memory(const Device& device) : device_(device) {}

  [[nodiscard]] const Device& device() const { return device_; }

  // Full of garbage.
  template <class T>
  T* allocate(size_t count) {
    return static_cast<T*>(buffers_.emplace_back(device_, count * sizeof(T)).data());
  }
  Matrix matrix(int rows, int cols) { return {allocate<float>(size_t(rows) * cols), rows, cols}; }
  Indices indices(int count) { return {allocate<int>(count), count}; }

  template <class T>
  T* holding(const std::vector<T>& values) {
    return upload(values, allocate<T>(values.size()));
  }
  template <class T>
  T* upload(const std::vector<T>& values, T* to) const {
    device_.copy(to, values.data(), values.size() * sizeof(T));
    device_.synchronize();
    return to;
  }
  template <class T>
  std::vector<T> download(const T* from, size_t count) const {
    std::vector<T> values(count);
    device_.copy(values.data(), from, count * sizeof(T));
    device_.synchronize();
    return values;
  }
  void clear(float* data, size_t count) const { device_.fill(data, 0, count * sizeof(float)); }

  [[nodiscard]] bool guards_intact() const {
    return std::all_of(buffers_.begin(), buffers_.end(), std::mem_fn(&Buffer::guards_intact));
  }

 private:
  const Device& device_;
  std::deque<Buffer> buffers_;
};

// The tokens of one pass: which sequence each belongs to, where in it, and the sequences' pages.
struct Places {
  Indices sequences, positions, table;
  int length;  // of the text, with these tokens
};

// A layer's keys and values. A row is one head at one position: [page][head][kPage] of them.
struct Cache {
  static constexpr int kPage = 16;
  Matrix keys, values;
};

// A batch's queries, keys and values, or their gradients: [3][batch][heads][length] rows.
struct Heads {
  Matrix all;
  int length;

  [[nodiscard]] Matrix q() const { return all.top(all.rows / 3); }
  [[nodiscard]] Matrix k() const { return all.slice(all.rows / 3, all.rows / 3); }
  [[nodiscard]] Matrix v() const { return all.bottom(all.rows / 3); }
  [[nodiscard]] int count() const { return all.rows / 3 / length; }
};

// What attention makes of them, and what its backward pass needs.
struct Attended {
  Matrix out, lse;
};

}  // namespace lab::capstone
