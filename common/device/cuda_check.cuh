// Checked CUDA calls and an owning buffer, for code that talks to the runtime on either backend.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace lab {

#ifdef LAB_EMULATOR
constexpr bool kOnGpu = false;
#else
constexpr bool kOnGpu = true;
#endif

struct CudaError : std::runtime_error {
  CudaError(cudaError_t code, const char* file, int line)
      : std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": " +
                           cudaGetErrorString(code)),
        code(code) {}
  cudaError_t code;
};

// Throws, naming the calling line, unless the call succeeded: check(cudaMemset(...)).
inline void check(cudaError_t code, const char* file = __builtin_FILE(),
                  int line = __builtin_LINE()) {
  if (code != cudaSuccess) throw CudaError(code, file, line);
}

// `size` elements of device memory, freed with the object.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t size) : size_(size) { check(cudaMalloc(&data_, size * sizeof(T))); }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    check(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] size_t size() const { return size_; }

  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size_);
    check(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

}  // namespace lab
