// Write: a device buffer that frees itself.
//
// Buffer<T>(n) owns n elements of device memory, and throws std::bad_alloc if
// it cannot have them. It can be moved, which leaves the old one with a null
// pointer and a size of 0, but not copied. Whatever it owns is freed exactly
// once. Do without std::unique_ptr, to see what that does for you.
#include <cstddef>
#include <new>
#include <utility>

template <class T>
class Buffer {
 public:
  // TODO: this constructor, a destructor, and the two moves.
  explicit Buffer(size_t size) {}

  T* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};
