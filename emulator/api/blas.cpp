#include "blas.hpp"

namespace lab::emu {

// cuBLAS prints its own complaint about an argument. Here that is a note.
cublasStatus_t run_routine(cublasHandle_t handle, const char* name, uintptr_t pc,
                           const std::function<void(Blas&)>& body) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  const auto attempt = [&] {
    try {
      Blas blas(*handle, name);
      body(blas);
    } catch (const BadArgument& bad) {
      status = CUBLAS_STATUS_INVALID_VALUE;
      if (repeat_finding("bad-argument", calling_site())) return;
      add_note({"bad-argument",
                std::string(name) + " does nothing: " + bad.what,
                "It returns CUBLAS_STATUS_INVALID_VALUE. cuBLAS takes matrices column by column.",
                {{calling_site(), "the host", "calls"}}});
    }
  };
  return api(attempt, pc) == cudaSuccess ? status : CUBLAS_STATUS_EXECUTION_FAILED;
}

void require_types(std::initializer_list<cudaDataType> types, uintptr_t pc) {
  for (const cudaDataType type : types) {
    if (bytes_of(type) == 0)
      refuse("cuBLAS on complex numbers, 8-bit floats or unsigned bytes", pc);
  }
}

}  // namespace lab::emu
