// A device buffer that frees itself.
//
// Declaring the moves deletes the copies. A move must empty its source, or both would free the
// memory; and an assignment must free what it held before, unless that is what it is given.
#include <cstddef>
#include <new>
#include <utility>

template <class T>
class Buffer {
 public:
  explicit Buffer(size_t size) : size_(size) {
    if (cudaMalloc(&data_, size * sizeof(T)) != cudaSuccess) {
      cudaGetLastError();  // or the next launch would seem to have failed
      throw std::bad_alloc();
    }
  }

  Buffer(Buffer&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}

  Buffer& operator=(Buffer&& other) noexcept {
    if (this != &other) {
      cudaFree(data_);
      data_ = std::exchange(other.data_, nullptr);
      size_ = std::exchange(other.size_, 0);
    }
    return *this;
  }

  ~Buffer() { cudaFree(data_); }  // freeing a null pointer does nothing

  T* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};
