// The routines behind cuBLAS and cuBLASLt.
#pragma once

#include <algorithm>
#include <cmath>

#include "cublas_v2.h"
#include "emulator/runtime/api.hpp"
#include "library_call.hpp"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

namespace lab::emu {

// A pointer, and what it points to.
struct Data {
  Data(const void* pointer, cudaDataType type) : pointer(pointer), type(type) {}
  Data(const float* pointer) : Data(pointer, CUDA_R_32F) {}
  Data(const double* pointer) : Data(pointer, CUDA_R_64F) {}
  Data(const __half* pointer) : Data(pointer, CUDA_R_16F) {}
  Data(const int* pointer) : Data(pointer, CUDA_R_32I) {}

  [[nodiscard]] Data plus(long long elements) const {
    return {static_cast<const char*>(pointer) + elements * ptrdiff_t(bytes_of(type)), type};
  }

  const void* pointer;
  cudaDataType type;
};

struct BadArgument {
  std::string what;
};

// Each public function checks its arguments, and queues one routine.
class Blas {
  using Operand = LibraryCall::Operand;
  using Scalar = std::function<double(const LibraryCall&)>;
  using Computation = std::function<Values(const LibraryCall&)>;
  using Op = cublasOperation_t;

 public:
  Blas(const cublasContext& context, const char* name) : context_(context), call_(name) {
    if (context.math_mode == CUBLAS_TF32_TENSOR_OP_MATH) round_as(CUBLAS_COMPUTE_32F_FAST_TF32);
  }

  void round_as(ComputeType compute) { float_bits_ = std::min(float_bits_, compute.float_bits); }

  // Of a matrix as cuBLASLt describes it.
  struct Layout {
    Data data;
    int rows, columns, ld;
    bool is_by_rows;
  };

  // D = alpha A B + beta C + bias, and then perhaps a ReLU. The bias is a column, or null.
  void fused_product(Data alpha, const Layout& a, Op op_a, const Layout& b, Op op_b, Data beta,
                     const Layout& c, const Layout& d, Data bias, bool relu) const {
    const auto [m, k] = extent_after(op_a, a);
    const auto [depth, n] = extent_after(op_b, b);
    if (k != depth || std::pair(m, n) != std::pair(d.rows, d.columns) ||
        std::pair(m, n) != std::pair(c.rows, c.columns)) {
      throw BadArgument{"the sizes of A, B, C and D do not agree"};
    }
    const Operand result = matrix("D", d);
    const Computation sum = product(alpha, matrix("A", a, op_a), matrix("B", b, op_b), beta,
                                    c.data.pointer != nullptr ? matrix("C", c) : result, m, n, k);
    const Operand column = vector("bias", bias, bias.pointer != nullptr ? m : 0, 1);
    queue([=](const LibraryCall& call) {
      Values values = sum(call);
      const Values added = bias.pointer != nullptr ? call.read(column) : Values{0};
      for (size_t i = 0; i < values.size(); ++i) {
        values[i] += added[i % added.size()];
        if (relu && values[i] < 0) values[i] = 0;
      }
      call.write(result, values);
    });
  }

  void gemm(Op op_a, Op op_b, int m, int n, int k, Data alpha, Data a, int lda, long long stride_a,
            Data b, int ldb, long long stride_b, Data beta, Data c, int ldc, long long stride_c,
            int batches) const {
    for (int i = 0; i < batches; ++i) {
      multiply(alpha, matrix("A", a.plus(i * stride_a), op_a, m, k, lda),
               matrix("B", b.plus(i * stride_b), op_b, k, n, ldb), beta,
               matrix("C", c.plus(i * stride_c), CUBLAS_OP_N, m, n, ldc), m, n, k);
    }
  }

  // The pointers lie on the device, where earlier work may still have to put them.
  template <class T>
  void gemm_each(Op op_a, Op op_b, int m, int n, int k, Data alpha, const T* const* a, int lda,
                 const T* const* b, int ldb, Data beta, T* const* c, int ldc, int batches) const {
    if (batches <= 0) return;
    for (const void* list :
         {static_cast<const void*>(a), static_cast<const void*>(b), static_cast<const void*>(c)})
      validate({list, batches * sizeof(void*)}, "list of pointers", true);
    wait_for_stream(stream_of(context_.stream));
    for (int i = 0; i < batches; ++i)
      gemm(op_a, op_b, m, n, k, alpha, a[i], lda, 0, b[i], ldb, 0, beta, c[i], ldc, 0, 1);
  }

  void gemv(Op op, int m, int n, Data alpha, Data a, int lda, Data x, int incx, Data beta, Data y,
            int incy) {
    float_bits_ = kEveryBit;  // no math mode gives this to the tensor cores
    if (op != CUBLAS_OP_N) std::swap(m, n);
    multiply(alpha, matrix("A", a, op, m, n, lda), vector("x", x, n, incx), beta,
             vector("y", y, m, incy), m, 1, n);
  }

  void ger(int m, int n, Data alpha, Data x, int incx, Data y, int incy, Data a, int lda) const {
    const Operand sum = matrix("A", a, CUBLAS_OP_N, m, n, lda);
    queue([=, factor = scalar(alpha), column = vector("x", x, m, incx),
           row = vector("y", y, n, incy)](const LibraryCall& call) {
      call.write(sum, weighted_sum(factor(call),
                                   matrix_product(call.read(column), call.read(row), m, n, 1), 1,
                                   call.read(sum)));
    });
  }

  void geam(Op op_a, Op op_b, int m, int n, Data alpha, Data a, int lda, Data beta, Data b, int ldb,
            Data c, int ldc) const {
    // Either term may be left out, by a factor of 0 and a null pointer.
    const Operand sum = matrix("C", c, CUBLAS_OP_N, m, n, ldc);
    add(scalar(alpha), a.pointer != nullptr ? matrix("A", a, op_a, m, n, lda) : sum, scalar(beta),
        b.pointer != nullptr ? matrix("B", b, op_b, m, n, ldb) : sum, sum);
  }

  void axpy(int n, Data alpha, Data x, int incx, Data y, int incy) const {
    const Operand sum = vector("y", y, n, incy);
    add(scalar(alpha), vector("x", x, n, incx), constant(1), sum, sum);
  }

  void scal(int n, Data alpha, Data x, int incx) const {
    queue([factor = scalar(alpha), both = vector("x", x, n, incx)](const LibraryCall& call) {
      Values values = call.read(both);
      const double by = factor(call);
      for (double& value : values) value *= by;
      call.write(both, values);
    });
  }

  void copy_vector(int n, Data x, int incx, Data y, int incy) const {
    queue([from = vector("x", x, n, incx), to = vector("y", y, n, incy)](const LibraryCall& call) {
      call.write(to, call.read(from));
    });
  }

  void dot(int n, Data x, int incx, Data y, int incy, Data result) const {
    reduce(result,
           [a = vector("x", x, n, incx), b = vector("y", y, n, incy)](const LibraryCall& call) {
             return matrix_product(call.read(a), call.read(b), 1, 1, a.matrix.columns)[0];
           });
  }

  void nrm2(int n, Data x, int incx, Data result) const {
    fold(vector("x", x, n, incx), result,
         [](double so_far, double value) { return std::hypot(so_far, value); });
  }

  void asum(int n, Data x, int incx, Data result) const {
    fold(vector("x", x, n, incx), result,
         [](double so_far, double value) { return so_far + std::abs(value); });
  }

  // The first of the largest or smallest magnitudes, counted from 1.
  void extreme(int n, Data x, int incx, Data result, bool largest) const {
    reduce(result, [largest, all = vector("x", x, n, incx)](const LibraryCall& call) {
      const Values values = call.read(all);
      const auto found = std::min_element(values.begin(), values.end(), [&](double a, double b) {
        return largest ? std::abs(a) > std::abs(b) : std::abs(a) < std::abs(b);
      });
      return values.empty() ? 0.0 : double(found - values.begin() + 1);
    });
  }

 private:
  // `rows` and `columns` are what it has after `op`.
  static Operand matrix(const std::string& name, Data data, Op op, int rows, int columns, int ld) {
    if (op != CUBLAS_OP_N) std::swap(rows, columns);
    if (rows < 0 || columns < 0) throw BadArgument{"a size of " + name + " is negative"};
    if (ld < std::max(rows, 1)) {
      throw BadArgument{"the leading dimension of " + name + " is " + std::to_string(ld) +
                        ", and it has " + std::to_string(rows) + " rows"};
    }
    return LibraryCall::operand(
        {data.pointer, data.type, size_t(rows), size_t(columns), size_t(ld), op != CUBLAS_OP_N},
        name);
  }

  static std::pair<int, int> extent_after(Op op, const Layout& layout) {
    return op == CUBLAS_OP_N ? std::pair(layout.rows, layout.columns)
                             : std::pair(layout.columns, layout.rows);
  }

  static Operand matrix(const std::string& name, const Layout& layout, Op op = CUBLAS_OP_N) {
    const auto [rows, columns] = extent_after(op, layout);
    const bool is_transposed = (op != CUBLAS_OP_N) != layout.is_by_rows;
    return matrix(name, layout.data, is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, rows, columns,
                  layout.ld);
  }

  static Operand vector(const std::string& name, Data data, int n, int step) {
    if (step == 0) throw BadArgument{"the step of " + name + " is 0"};
    return LibraryCall::operand({data.pointer, data.type, 1, size_t(std::max(n, 0)),
                                 size_t(std::abs(step)), false, step < 0},
                                name);
  }

  static Scalar constant(double value) {
    return [value](const LibraryCall&) { return value; };
  }

  [[nodiscard]] bool scalars_are_on_host() const {
    return context_.pointer_mode == CUBLAS_POINTER_MODE_HOST;
  }

  static Matrix on_host(Data data) {
    const Allocation* allocation = allocation_near(data.pointer);
    if (data.pointer == nullptr || (allocation != nullptr && !allocation->host_can_touch()))
      throw BadArgument{"a scalar is not in host memory, as the handle's pointer mode says it is"};
    return {data.pointer, data.type, 1, 1, 1};
  }

  // One on the host is read now, and one on the device when the routine runs.
  [[nodiscard]] Scalar scalar(Data data) const {
    if (scalars_are_on_host()) return constant(load_matrix(on_host(data))[0]);
    return [one = vector("alpha or beta", data, 1, 1)](const LibraryCall& call) {
      return call.read(one)[0];
    };
  }

  void queue(const std::function<void(const LibraryCall&)>& body) const {
    call_.enqueue(stream_of(context_.stream), body);
  }

  // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a std::function
  [[nodiscard]] Computation product(Data alpha, const Operand& a, const Operand& b, Data beta,
                                    const Operand& c, size_t m, size_t n, size_t k) const {
    const int bits = a.matrix.type == CUDA_R_32F ? float_bits_ : kEveryBit;
    return [=, first = scalar(alpha), second = scalar(beta)](const LibraryCall& call) {
      const double by = first(call), kept = second(call);
      return weighted_sum(by,
                          by != 0 ? matrix_product(rounded_to(bits, call.read(a)),
                                                   rounded_to(bits, call.read(b)), m, n, k)
                                  : Values(m * n),
                          kept, kept != 0 ? call.read(c) : Values());
    };
  }

  void multiply(Data alpha, const Operand& a, const Operand& b, Data beta, const Operand& c,
                size_t m, size_t n, size_t k) const {
    queue([c, sum = product(alpha, a, b, beta, c, m, n, k)](const LibraryCall& call) {
      call.write(c, sum(call));
    });
  }
  // NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)

  void add(const Scalar& alpha, const Operand& a, const Scalar& beta, const Operand& b,
           const Operand& sum) const {
    queue([=](const LibraryCall& call) {
      const double first = alpha(call), second = beta(call);
      call.write(
          sum, weighted_sum(
                   first, first != 0 ? call.read(a) : Values(sum.matrix.rows * sum.matrix.columns),
                   second, second != 0 ? call.read(b) : Values()));
    });
  }

  // A result for the host makes it wait.
  void reduce(Data result, const Scalar& compute) const {
    if (!scalars_are_on_host()) {
      return queue([compute, one = vector("result", result, 1, 1)](const LibraryCall& call) {
        call.write(one, {compute(call)});
      });
    }
    const Matrix one = on_host(result);
    queue([compute, one](const LibraryCall& call) { store_matrix(one, {compute(call)}); });
    wait_for_stream(stream_of(context_.stream));
  }

  void fold(const Operand& all, Data result, double (*step)(double so_far, double value)) const {
    reduce(result, [all, step](const LibraryCall& call) {
      double total = 0;
      for (const double value : call.read(all)) total = step(total, value);
      return total;
    });
  }

  const cublasContext& context_;
  LibraryCall call_;
  int float_bits_ = kEveryBit;
};

cublasStatus_t run_routine(cublasHandle_t handle, const char* name, uintptr_t pc,
                           const std::function<void(Blas&)>& body);
void require_types(std::initializer_list<cudaDataType> types, uintptr_t pc);

}  // namespace lab::emu
