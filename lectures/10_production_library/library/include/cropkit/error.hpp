// A failed CUDA call becomes an exception, so that no caller can forget to look.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace cropkit {

class Error : public std::runtime_error {
 public:
  Error(cudaError_t code, const std::string& doing)
      : std::runtime_error(doing + ": " + cudaGetErrorString(code)), code_(code) {}
  [[nodiscard]] cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

inline void check(cudaError_t code, const char* doing) {
  if (code == cudaSuccess) return;
  cudaGetLastError();  // it has been reported, so the next launch must not take the blame
  throw Error(code, doing);
}

// For a mistake in the arguments, which is found before anything is queued.
inline void require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(rule);
}

}  // namespace cropkit
