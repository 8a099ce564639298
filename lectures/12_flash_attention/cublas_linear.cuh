// nn.Linear by cuBLASLt, which can add the bias as it stores the product.
#pragma once

#include <cublasLt.h>

#include "device/scratch.cuh"

inline void check_cublas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuBLASLt: ") + cublasLtGetStatusString(status));
}

// out (rows x outputs) = in (rows x inputs) times the transpose of w (outputs x inputs), plus bias.
inline void cublas_linear(cublasComputeType_t precision, const float* in, const float* w,
                          const float* bias, float* out, int rows, int inputs, int outputs) {
  constexpr size_t kWorkspace = 32 << 20;
  static lab::Scratch<char> workspace;
  static cublasLtHandle_t handle = nullptr;
  if (handle == nullptr) check_cublas(cublasLtCreate(&handle));

  // cuBLAS is column-major, so it sees each matrix transposed, and out' = w in'.
  cublasLtMatmulDescOpaque_t product;
  check_cublas(cublasLtMatmulDescInit(&product, precision, CUDA_R_32F));
  const auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
    check_cublas(cublasLtMatmulDescSetAttribute(&product, attribute, &value, sizeof value));
  };
  set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
  cublasLtMatrixLayoutOpaque_t w_layout, in_layout, out_layout;
  check_cublas(cublasLtMatrixLayoutInit(&w_layout, CUDA_R_32F, inputs, outputs, inputs));
  check_cublas(cublasLtMatrixLayoutInit(&in_layout, CUDA_R_32F, inputs, rows, inputs));
  check_cublas(cublasLtMatrixLayoutInit(&out_layout, CUDA_R_32F, outputs, rows, outputs));
  const float one = 1, zero = 0;
  check_cublas(cublasLtMatmul(handle, &product, &one, w, &w_layout, in, &in_layout, &zero, out,
                              &out_layout, out, &out_layout, nullptr, workspace.reserve(kWorkspace),
                              kWorkspace, cudaStreamPerThread));
}
