// cuBLASLt's product, on small integers whose results are exact; and what TF32 loses.
#include <cublasLt.h>

#include "managed.cuh"

const float kOne = 1, kTwo = 2, kZero = 0;
cublasLtHandle_t handle;

template <class T>
void set(cublasLtMatmulDesc_t product, cublasLtMatmulDescAttributes_t which, T value) {
  MUST(cublasLtMatmulDescSetAttribute(product, which, &value, sizeof value));
}

template <class T>
void set(cublasLtMatrixLayout_t layout, cublasLtMatrixLayoutAttribute_t which, T value) {
  MUST(cublasLtMatrixLayoutSetAttribute(layout, which, &value, sizeof value));
}

cublasLtMatrixLayout_t layout_of(int rows, int columns, int ld) {
  cublasLtMatrixLayout_t layout;
  MUST(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, rows, columns, ld));
  return layout;
}

void epilogues() {
  cublasLtMatmulDesc_t product;
  MUST(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  float *a = managed<float>({1, 2, 3, 4, 5, 6}), *c = managed<float>({1, 2, 3, 4}),
        *d = managed<float>({}, 4);
  const cublasLtMatrixLayout_t wide = layout_of(2, 3, 2), square = layout_of(2, 2, 2);
  const auto multiply = [&](const float* alpha, const float* beta) {
    return cublasLtMatmul(handle, product, alpha, a, wide, a, wide, beta, c, square, d, square,
                          nullptr, nullptr, 0, nullptr);
  };
  set(product, CUBLASLT_MATMUL_DESC_TRANSB, CUBLAS_OP_T);
  MUST(multiply(&kOne, &kTwo));
  assert(holds<float>(d, {37, 48, 50, 64}) && holds<float>(c, {1, 2, 3, 4}));

  set(product, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_BIAS);
  set(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, managed<float>({-80, 1}));
  set(product, CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE);
  MUST(multiply(managed<float>({2}), managed<float>({0})));
  assert(holds<float>(d, {0, 89, 8, 113}));
  MUST(cublasLtMatmulDescDestroy(product));
}

void batches_by_rows() {
  cublasLtMatmulDescOpaque_t product;
  MUST(cublasLtMatmulDescInit(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  const cublasLtMatrixLayout_t each = layout_of(2, 2, 2);
  set(each, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_ROW);
  set(each, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2);
  set(each, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, int64_t{4});
  cublasLtMatmulPreference_t preference;
  cublasLtMatmulHeuristicResult_t best;
  int count = 0;
  MUST(cublasLtMatmulPreferenceCreate(&preference));
  MUST(cublasLtMatmulAlgoGetHeuristic(handle, &product, each, each, each, each, preference, 1,
                                      &best, &count));
  assert(count == 1);
  float *a = managed<float>({1, 2, 3, 4, 0, 1, 1, 0}),
        *b = managed<float>({0, 1, 1, 0, 1, 2, 3, 4}), *d = managed<float>({}, 8);
  MUST(cublasLtMatmul(handle, &product, &kOne, a, each, b, each, &kZero, d, each, d, each,
                      &best.algo, nullptr, 0, nullptr));
  assert(holds<float>(d, {2, 1, 4, 3, 3, 4, 1, 2}));
}

void tf32() {
  constexpr int kSide = 256;
  float *a = managed<float>({1 + 0x1p-13F}, kSide * kSide), *d = managed<float>({}, kSide * kSide);
  const cublasLtMatrixLayout_t square = layout_of(kSide, kSide, kSide);
  for (const auto compute : {CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_FAST_TF32}) {
    cublasLtMatmulDescOpaque_t product;
    MUST(cublasLtMatmulDescInit(&product, compute, CUDA_R_32F));
    MUST(cublasLtMatmul(handle, &product, &kOne, a, square, a, square, &kZero, d, square, d, square,
                        nullptr, nullptr, 0, nullptr));
    assert(holds<float>(d, {compute == CUBLAS_COMPUTE_32F ? 1 + 0x1p-12F : 1}));
  }
}

int main() {
  MUST(cublasLtCreate(&handle));
  epilogues();
  batches_by_rows();
  tf32();
  MUST(cublasLtDestroy(handle));
}
