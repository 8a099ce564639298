// nn.Linear by cuBLASLt, which can add the bias as it stores the product.
#pragma once

#include <cublasLt.h>

#include "device/scratch.cuh"

inline void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLASLt: ") + cublasLtGetStatusString(status));
}

struct Arithmetic {
  cublasComputeType_t precision;
  cudaDataType operands;
  cublasLtPointerMode_t place;  // of the next two
  const float *alpha, *zero;
};

// out (rows x outputs) = alpha in (rows x inputs) w' (inputs x outputs) + bias.
inline void cublas_product(const Arithmetic& how, const void* in, const void* w, const float* bias,
                           float* out, int rows, int inputs, int outputs) {
  constexpr size_t kWorkspace = 32 << 20;
  static lab::Scratch<char> workspace;
  static cublasLtHandle_t handle = nullptr;
  if (handle == nullptr) check_cublas(cublasLtCreate(&handle));

  // cuBLAS is column-major, so it sees each matrix transposed, and out' = w in'.
  cublasLtMatmulDescOpaque_t product;
  check_cublas(cublasLtMatmulDescInit(&product, how.precision, CUDA_R_32F));
  const auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
    check_cublas(cublasLtMatmulDescSetAttribute(&product, attribute, &value, sizeof value));
  };
  set(CUBLASLT_MATMUL_DESC_POINTER_MODE, how.place);
  set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  cublasLtMatrixLayoutOpaque_t w_layout, in_layout, out_layout;
  check_cublas(cublasLtMatrixLayoutInit(&w_layout, how.operands, inputs, outputs, inputs));
  check_cublas(cublasLtMatrixLayoutInit(&in_layout, how.operands, inputs, rows, inputs));
  check_cublas(cublasLtMatrixLayoutInit(&out_layout, CUDA_R_32F, outputs, rows, outputs));
  check_cublas(cublasLtMatmul(handle, &product, how.alpha, w, &w_layout, in, &in_layout, how.zero,
                              out, &out_layout, out, &out_layout, nullptr,
                              workspace.reserve(kWorkspace), kWorkspace, cudaStreamPerThread));
}

inline void cublas_linear(cublasComputeType_t precision, const float* in, const float* w,
                          const float* bias, float* out, int rows, int inputs, int outputs) {
  const float one = 1, zero = 0;
  cublas_product({precision, CUDA_R_32F, CUBLASLT_POINTER_MODE_HOST, &one, &zero}, in, w, bias, out,
                 rows, inputs, outputs);
}
