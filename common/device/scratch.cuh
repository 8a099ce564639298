// Device memory that a `solve` keeps from one call to the next: `static lab::Scratch<float> s;`
#pragma once

#include "device/cuda_check.cuh"

namespace lab {

// It is never freed, because a static object may outlive the CUDA runtime.
template <class T>
class Scratch {
 public:
  // Room for `count` elements, holding garbage. Only a call that needs more than any before it
  // allocates, so timed calls do not.
  T* reserve(size_t count) {
    if (count <= capacity_) return data_;
    check(cudaFree(data_));
    data_ = nullptr;
    capacity_ = 0;
    check(cudaMalloc(&data_, count * sizeof(T)));
    capacity_ = count;
    return data_;
  }

 private:
  T* data_ = nullptr;
  size_t capacity_ = 0;
};

}  // namespace lab
