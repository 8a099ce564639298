// cuBLAS's everyday calls on real numbers. The emulator computes them itself, in double precision.
#pragma once

#include "cuda_bf16.h"

#define CUBLAS_API_H_
#define CUBLAS_V2_H_
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
#define CUBLAS_VERSION 130000

#define LAB_CUBLAS_STATUSES(X)          \
  X(CUBLAS_STATUS_SUCCESS, 0)           \
  X(CUBLAS_STATUS_NOT_INITIALIZED, 1)   \
  X(CUBLAS_STATUS_ALLOC_FAILED, 3)      \
  X(CUBLAS_STATUS_INVALID_VALUE, 7)     \
  X(CUBLAS_STATUS_ARCH_MISMATCH, 8)     \
  X(CUBLAS_STATUS_MAPPING_ERROR, 11)    \
  X(CUBLAS_STATUS_EXECUTION_FAILED, 13) \
  X(CUBLAS_STATUS_INTERNAL_ERROR, 14)   \
  X(CUBLAS_STATUS_NOT_SUPPORTED, 15) X(CUBLAS_STATUS_LICENSE_ERROR, 16)

enum cublasStatus_t {
#define LAB_ENUMERATOR(name, value) name = (value),
  LAB_CUBLAS_STATUSES(LAB_ENUMERATOR)
#undef LAB_ENUMERATOR
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C };
enum cublasPointerMode_t { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE };
enum cublasMath_t {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH
};
enum cublasGemmAlgo_t {
  CUBLAS_GEMM_DFALT = -1,
  CUBLAS_GEMM_DEFAULT = -1,
  CUBLAS_GEMM_ALGO0,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_ALGO0_TENSOR_OP
};
enum cublasComputeType_t {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC,
  CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_64F_PEDANTIC,
  CUBLAS_COMPUTE_32I,
  CUBLAS_COMPUTE_32I_PEDANTIC,
  CUBLAS_COMPUTE_32F_FAST_16F,
  CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77
};
using cublasHandle_t = struct cublasContext*;
using cublasDataType_t = cudaDataType;

namespace lab::emu {
constexpr int kEveryBit = 53;

// GemmEx takes the type of its arithmetic in either of two enumerations.
struct ComputeType {
  ComputeType(cudaDataType type) : scalars(type) {}
  ComputeType(cublasComputeType_t type)
      : scalars(type <= CUBLAS_COMPUTE_16F_PEDANTIC                                 ? CUDA_R_16F
                : type == CUBLAS_COMPUTE_64F || type == CUBLAS_COMPUTE_64F_PEDANTIC ? CUDA_R_64F
                : type == CUBLAS_COMPUTE_32I || type == CUBLAS_COMPUTE_32I_PEDANTIC ? CUDA_R_32I
                                                                                    : CUDA_R_32F) {
    if (type >= CUBLAS_COMPUTE_32F_FAST_16F)
      float_bits = type == CUBLAS_COMPUTE_32F_FAST_16BF ? 8 : 11;
  }
  cudaDataType scalars;
  int float_bits = kEveryBit;  // that a product keeps of each float
};
}  // namespace lab::emu

#pragma GCC visibility push(default)

cublasStatus_t cublasCreate(cublasHandle_t* handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasGetVersion(cublasHandle_t handle, int* version);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t bytes);
const char* cublasGetStatusName(cublasStatus_t status);
inline const char* cublasGetStatusString(cublasStatus_t status) {
  return cublasGetStatusName(status);
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* from, int from_ld,
                               void* to, int to_ld);
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* from, int from_ld,
                               void* to, int to_ld);
cublasStatus_t cublasSetVector(int n, int size, const void* from, int from_step, void* to,
                               int to_step);
cublasStatus_t cublasGetVector(int n, int size, const void* from, int from_step, void* to,
                               int to_step);

// X(name, what computes it, its parameters after the handle, the arguments for that). S and s are
// the letters for the type T.
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define LAB_CUBLAS_PRODUCTS(X, S, T)                                                              \
  X(cublas##S##gemm, gemm,                                                                        \
    (cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const T* alpha,         \
     const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc),                     \
    op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0, 1)                         \
  X(cublas##S##gemmStridedBatched, gemm,                                                          \
    (cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const T* alpha,         \
     const T* a, int lda, long long stride_a, const T* b, int ldb, long long stride_b,            \
     const T* beta, T* c, int ldc, long long stride_c, int batches),                              \
    op_a, op_b, m, n, k, alpha, a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c,       \
    batches)                                                                                      \
  X(cublas##S##gemmBatched, gemm_each,                                                            \
    (cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k, const T* alpha,         \
     const T* const* a, int lda, const T* const* b, int ldb, const T* beta, T* const* c, int ldc, \
     int batches),                                                                                \
    op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, batches)
#define LAB_CUBLAS_ROUTINES(X, S, s, T)                                                           \
  LAB_CUBLAS_PRODUCTS(X, S, T)                                                                    \
  X(cublas##S##axpy, axpy, (int n, const T* alpha, const T* x, int incx, T* y, int incy), n,      \
    alpha, x, incx, y, incy)                                                                      \
  X(cublas##S##scal, scal, (int n, const T* alpha, T* x, int incx), n, alpha, x, incx)            \
  X(cublas##S##copy, copy_vector, (int n, const T* x, int incx, T* y, int incy), n, x, incx, y,   \
    incy)                                                                                         \
  X(cublas##S##dot, dot, (int n, const T* x, int incx, const T* y, int incy, T* result), n, x,    \
    incx, y, incy, result)                                                                        \
  X(cublas##S##nrm2, nrm2, (int n, const T* x, int incx, T* result), n, x, incx, result)          \
  X(cublas##S##asum, asum, (int n, const T* x, int incx, T* result), n, x, incx, result)          \
  X(cublasI##s##amax, extreme, (int n, const T* x, int incx, int* result), n, x, incx, result,    \
    true)                                                                                         \
  X(cublasI##s##amin, extreme, (int n, const T* x, int incx, int* result), n, x, incx, result,    \
    false)                                                                                        \
  X(cublas##S##gemv, gemv,                                                                        \
    (cublasOperation_t op, int m, int n, const T* alpha, const T* a, int lda, const T* x,         \
     int incx, const T* beta, T* y, int incy),                                                    \
    op, m, n, alpha, a, lda, x, incx, beta, y, incy)                                              \
  X(cublas##S##ger, ger,                                                                          \
    (int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a, int lda), m, \
    n, alpha, x, incx, y, incy, a, lda)                                                           \
  X(cublas##S##geam, geam,                                                                        \
    (cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, const T* alpha, const T* a,    \
     int lda, const T* beta, const T* b, int ldb, T* c, int ldc),                                 \
    op_a, op_b, m, n, alpha, a, lda, beta, b, ldb, c, ldc)
// NOLINTEND(bugprone-macro-parentheses)
#define LAB_ALL_CUBLAS_ROUTINES(X)     \
  LAB_CUBLAS_ROUTINES(X, S, s, float)  \
  LAB_CUBLAS_ROUTINES(X, D, d, double) \
  LAB_CUBLAS_PRODUCTS(X, H, __half)
#define LAB_WITH_HANDLE(...) (cublasHandle_t handle, __VA_ARGS__)
#define LAB_DECLARE_ROUTINE(name, method, parameters, ...) \
  cublasStatus_t name LAB_WITH_HANDLE parameters;
LAB_ALL_CUBLAS_ROUTINES(LAB_DECLARE_ROUTINE)
#undef LAB_DECLARE_ROUTINE

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b,
                            int m, int n, int k, const void* alpha, const void* a,
                            cudaDataType type_a, int lda, const void* b, cudaDataType type_b,
                            int ldb, const void* beta, void* c, cudaDataType type_c, int ldc,
                            lab::emu::ComputeType compute, cublasGemmAlgo_t algorithm);
cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, int k,
    const void* alpha, const void* a, cudaDataType type_a, int lda, long long stride_a,
    const void* b, cudaDataType type_b, int ldb, long long stride_b, const void* beta, void* c,
    cudaDataType type_c, int ldc, long long stride_c, int batches, lab::emu::ComputeType compute,
    cublasGemmAlgo_t algorithm);

#pragma GCC visibility pop

LAB_INLINE cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t op_a,
                                        cublasOperation_t op_b, int m, int n, int k,
                                        const float* alpha, const void* a, cudaDataType type_a,
                                        int lda, const void* b, cudaDataType type_b, int ldb,
                                        const float* beta, void* c, cudaDataType type_c, int ldc) {
  return cublasGemmEx(handle, op_a, op_b, m, n, k, alpha, a, type_a, lda, b, type_b, ldb, beta, c,
                      type_c, ldc, CUDA_R_32F, CUBLAS_GEMM_DEFAULT);
}

#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasSgemm_v2 cublasSgemm
#define cublasDgemm_v2 cublasDgemm
