// Memory that frees itself, and whose type says where it is.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#include "error.hpp"

namespace cropkit {

// Device memory that belongs to someone else. A host pointer does not turn into one by accident.
template <class T>
struct DeviceSpan {
  explicit DeviceSpan(T* data, size_t size) : data(data), size(size) {}
  T* data;
  size_t size;
};

enum class Place { Device, Pinned };

// It can be moved but not copied. Its elements start out unset.
template <class T, Place kPlace>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>, "the elements are copied as bytes");

 public:
  explicit Buffer(size_t size) : size_(size) {
    require(size > 0 && size <= PTRDIFF_MAX / sizeof(T),
            "a buffer's size must be positive, and fit in memory");
    void* memory = nullptr;
    check(kPlace == Place::Device ? cudaMalloc(&memory, size * sizeof(T))
                                  : cudaMallocHost(&memory, size * sizeof(T)),
          "allocating a buffer");
    data_.reset(static_cast<T*>(memory));
  }

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] size_t size() const { return data_ ? size_ : 0; }

  template <class U>
  operator DeviceSpan<U>() const {
    static_assert(kPlace == Place::Device, "this buffer is on the host");
    return DeviceSpan<U>(data(), size());
  }

 private:
  struct Free {  // a destructor must not throw, so an error here is left for the next call
    void operator()(T* memory) const {
      kPlace == Place::Device ? cudaFree(memory) : cudaFreeHost(memory);
    }
  };
  std::unique_ptr<T, Free> data_;
  size_t size_;
};

template <class T>
using DeviceBuffer = Buffer<T, Place::Device>;
template <class T>
using PinnedBuffer = Buffer<T, Place::Pinned>;

// Each copies a whole buffer, in the stream's turn. Leave the host's side alone until it is done.
template <class T>
void upload(const T* from, DeviceBuffer<T>& to, cudaStream_t stream) {
  check(cudaMemcpyAsync(to.data(), from, to.size() * sizeof(T), cudaMemcpyHostToDevice, stream),
        "uploading");
}

template <class T>
void download(const DeviceBuffer<T>& from, T* to, cudaStream_t stream) {
  check(cudaMemcpyAsync(to, from.data(), from.size() * sizeof(T), cudaMemcpyDeviceToHost, stream),
        "downloading");
}

}  // namespace cropkit
