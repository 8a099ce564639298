// cuBLASLt's descriptions, and its one routine.
#include <cstring>

#include "blas.hpp"
#include "cublasLt.h"

using namespace lab::emu;

struct cublasLtContext {};

namespace {

template <class T>
cublasStatus_t create_described(T** described) {
  *described = new T;
  return CUBLAS_STATUS_SUCCESS;
}

template <class T>
cublasStatus_t destroy_described(T* described) {
  delete described;
  return CUBLAS_STATUS_SUCCESS;
}

template <class T>
cublasStatus_t set_described(T& field, const void* value, size_t bytes) {
  if (value == nullptr || bytes != sizeof(T)) return CUBLAS_STATUS_INVALID_VALUE;
  std::memcpy(&field, value, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

Blas::Layout one_of_batch(const void* first, const cublasLtMatrixLayoutOpaque_t& layout, int i) {
  return {Data(first, layout.type).plus(first != nullptr ? i * layout.stride : 0), int(layout.rows),
          int(layout.columns), int(layout.ld), layout.order == CUBLASLT_ORDER_ROW};
}

}  // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) { return create_described(handle); }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return destroy_described(handle); }
const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDesc_t product, cublasComputeType_t compute,
                                      cudaDataType scalars) {
  *product = {compute,     scalars,     CUBLASLT_POINTER_MODE_HOST,
              CUBLAS_OP_N, CUBLAS_OP_N, CUBLASLT_EPILOGUE_DEFAULT,
              nullptr};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* product, cublasComputeType_t compute,
                                        cudaDataType scalars) {
  create_described(product);
  return cublasLtMatmulDescInit(*product, compute, scalars);
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t product) {
  return destroy_described(product);
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t product,
                                              cublasLtMatmulDescAttributes_t which,
                                              const void* value, size_t bytes) {
  const auto set = [&](auto& field) { return set_described(field, value, bytes); };
  switch (which) {
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE: return set(product->scalars);
    case CUBLASLT_MATMUL_DESC_POINTER_MODE: return set(product->pointer_mode);
    case CUBLASLT_MATMUL_DESC_TRANSA: return set(product->op_a);
    case CUBLASLT_MATMUL_DESC_TRANSB: return set(product->op_b);
    case CUBLASLT_MATMUL_DESC_EPILOGUE: return set(product->epilogue);
    case CUBLASLT_MATMUL_DESC_BIAS_POINTER: return set(product->bias);
  }
  return CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayout_t layout, cudaDataType type,
                                        uint64_t rows, uint64_t columns, int64_t ld) {
  *layout = {type, rows, columns, ld, 0, CUBLASLT_ORDER_COL, 1};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type,
                                          uint64_t rows, uint64_t columns, int64_t ld) {
  create_described(layout);
  return cublasLtMatrixLayoutInit(*layout, type, rows, columns, ld);
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) {
  return destroy_described(layout);
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t which,
                                                const void* value, size_t bytes) {
  const auto set = [&](auto& field) { return set_described(field, value, bytes); };
  switch (which) {
    case CUBLASLT_MATRIX_LAYOUT_ORDER: return set(layout->order);
    case CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT: return set(layout->batches);
    case CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET: return set(layout->stride);
  }
  return CUBLAS_STATUS_INVALID_VALUE;
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create_described(preference);
}

cublasStatus_t cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference) {
  return destroy_described(preference);
}

// There is one algorithm here, and it needs no workspace.
cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t,
                                                    cublasLtMatmulPreferenceAttributes_t,
                                                    const void* value, size_t bytes) {
  uint64_t workspace_bytes = 0;
  return set_described(workspace_bytes, value, bytes);
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, cublasLtMatmulDesc_t,
                                              cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,
                                              cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,
                                              cublasLtMatmulPreference_t, int wanted,
                                              cublasLtMatmulHeuristicResult_t* results,
                                              int* count) {
  if (wanted < 1) return CUBLAS_STATUS_INVALID_VALUE;
  *results = {{}, 0, CUBLAS_STATUS_SUCCESS, 1};
  *count = 1;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                              const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                              const void* b, cublasLtMatrixLayout_t b_layout, const void* beta,
                              const void* c, cublasLtMatrixLayout_t c_layout, void* d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t*, void*,
                              size_t, cudaStream_t stream) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  require_types({a_layout->type, b_layout->type, c_layout->type, d_layout->type, product->scalars},
                LAB_CALLER);
  cublasContext context{stream, cublasPointerMode_t(product->pointer_mode)};
  const bool has_bias = (product->epilogue & CUBLASLT_EPILOGUE_BIAS) != 0;
  return run_routine(&context, "cublasLtMatmul", LAB_CALLER, [&](Blas& blas) {
    if (has_bias && product->bias == nullptr) throw BadArgument{"its epilogue is given no bias"};
    blas.round_as(product->compute);
    for (int i = 0; i < d_layout->batches; ++i) {
      blas.fused_product({alpha, product->scalars}, one_of_batch(a, *a_layout, i), product->op_a,
                         one_of_batch(b, *b_layout, i), product->op_b, {beta, product->scalars},
                         one_of_batch(c, *c_layout, i), one_of_batch(d, *d_layout, i),
                         {has_bias ? product->bias : nullptr, d_layout->type},
                         (product->epilogue & CUBLASLT_EPILOGUE_RELU) != 0);
    }
  });
}
