// cuBLAS's everyday calls.
#include "blas.hpp"

using namespace lab::emu;

namespace {

cublasStatus_t with_handle(cublasHandle_t handle, const std::function<void()>& body) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  body();
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t move_matrix(int rows, int columns, int size, const void* from, int from_ld, void* to,
                           int to_ld, cudaMemcpyKind kind, uintptr_t pc) {
  if (rows < 0 || columns < 0 || size <= 0 || from_ld <= 0 || to_ld <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  const auto region = [&](const void* data, size_t ld) {
    return Region(data, ld * size, size_t(rows) * size, columns);
  };
  return api([&] { copy(region(to, to_ld), region(from, from_ld), kind, nullptr, Wait::Yes); },
             pc) == cudaSuccess
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  return with_handle(handle, [&] { delete handle; });
}

cublasStatus_t cublasGetVersion(cublasHandle_t, int* version) {
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

#define LAB_DEFINE_SETTING(Name, Type, member)                                            \
  cublasStatus_t cublasSet##Name(cublasHandle_t handle, Type value) {                     \
    return with_handle(handle, [&] { handle->member = value; });                          \
  }                                                                                       \
  cublasStatus_t cublasGet##Name(cublasHandle_t handle, std::add_pointer_t<Type> value) { \
    return with_handle(handle, [&] { *value = handle->member; });                         \
  }
LAB_DEFINE_SETTING(Stream, cudaStream_t, stream)
LAB_DEFINE_SETTING(PointerMode, cublasPointerMode_t, pointer_mode)
LAB_DEFINE_SETTING(MathMode, cublasMath_t, math_mode)

// No routine here needs any.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void*, size_t) {
  return with_handle(handle, [] {});
}

const char* cublasGetStatusName(cublasStatus_t status) {
#define LAB_CASE(name, value) \
  case name: return #name;
  switch (status) { LAB_CUBLAS_STATUSES(LAB_CASE) }
#undef LAB_CASE
  return "unknown status";
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* from, int from_ld,
                               void* to, int to_ld) {
  return move_matrix(rows, columns, size, from, from_ld, to, to_ld, cudaMemcpyHostToDevice,
                     LAB_CALLER);
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* from, int from_ld,
                               void* to, int to_ld) {
  return move_matrix(rows, columns, size, from, from_ld, to, to_ld, cudaMemcpyDeviceToHost,
                     LAB_CALLER);
}

cublasStatus_t cublasSetVector(int n, int size, const void* from, int from_step, void* to,
                               int to_step) {
  return move_matrix(1, n, size, from, from_step, to, to_step, cudaMemcpyHostToDevice, LAB_CALLER);
}

cublasStatus_t cublasGetVector(int n, int size, const void* from, int from_step, void* to,
                               int to_step) {
  return move_matrix(1, n, size, from, from_step, to, to_step, cudaMemcpyDeviceToHost, LAB_CALLER);
}

#define LAB_DEFINE_ROUTINE(name, method, parameters, ...)                                         \
  cublasStatus_t name LAB_WITH_HANDLE parameters {                                                \
    return run_routine(handle, #name, LAB_CALLER, [&](Blas& blas) { blas.method(__VA_ARGS__); }); \
  }
LAB_ALL_CUBLAS_ROUTINES(LAB_DEFINE_ROUTINE)

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
                            int m, int n, int k, const void* alpha, const void* a,
                            cudaDataType type_a, int lda, const void* b, cudaDataType type_b,
                            int ldb, const void* beta, void* c, cudaDataType type_c, int ldc,
                            ComputeType compute, cublasGemmAlgo_t) {
  require_types({type_a, type_b, type_c, compute.scalars}, LAB_CALLER);
  return run_routine(handle, "cublasGemmEx", LAB_CALLER, [&](Blas& blas) {
    blas.round_as(compute);
    blas.gemm(op_a, op_b, m, n, k, {alpha, compute.scalars}, {a, type_a}, lda, 0, {b, type_b}, ldb,
              0, {beta, compute.scalars}, {c, type_c}, ldc, 0, 1);
  });
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t op_a,
                                          cublasOperation_t op_b, int m, int n, int k,
                                          const void* alpha, const void* a, cudaDataType type_a,
                                          int lda, long long stride_a, const void* b,
                                          cudaDataType type_b, int ldb, long long stride_b,
                                          const void* beta, void* c, cudaDataType type_c, int ldc,
                                          long long stride_c, int batches, ComputeType compute,
                                          cublasGemmAlgo_t) {
  require_types({type_a, type_b, type_c, compute.scalars}, LAB_CALLER);
  return run_routine(handle, "cublasGemmStridedBatchedEx", LAB_CALLER, [&](Blas& blas) {
    blas.round_as(compute);
    blas.gemm(op_a, op_b, m, n, k, {alpha, compute.scalars}, {a, type_a}, lda, stride_a,
              {b, type_b}, ldb, stride_b, {beta, compute.scalars}, {c, type_c}, ldc, stride_c,
              batches);
  });
}
