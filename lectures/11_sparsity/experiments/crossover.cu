// the same matrix times a vector, stored dense and sparse
//
// An entry of a sparse matrix takes 8 bytes, with its column, and a dense one takes 4. So by bytes
// alone, sparse wins below a density of one half.
#include "../spmv/02_warp_per_row.cu"  // NOLINT(bugprone-suspicious-include)
#include "timing/median.cuh"

using lab::DeviceArray;

constexpr int kRows = lab::kOnGpu ? 8192 : 4, kCols = lab::kOnGpu ? 8192 : 1024;

__global__ void dense_product(const float4* matrix, const float4* x, float* y) {
  const int row = blockIdx.x * kWarps + threadIdx.y;
  float sum = 0;
#pragma unroll 4
  for (int q = threadIdx.x; q < kCols / 4; q += 32) {
    const float4 a = matrix[row * (kCols / 4) + q], in = x[q];
    sum += a.x * in.x + a.y * in.y + a.z * in.z + a.w * in.w;
  }
  for (int flip = 1; flip < 32; flip *= 2) sum += __shfl_xor_sync(0xffffffff, sum, flip);
  if (threadIdx.x == 0) y[row] = sum;
}

// Fills in one row, both ways. Small integers add up to the same in any order.
__global__ void make_row(float* dense, int* starts, int* columns, float* values, int per_row) {
  const int row = blockIdx.x;
  for (int j = threadIdx.x; j < per_row; j += blockDim.x) {
    const int i = row * per_row + j, low = j * kCols / per_row, high = (j + 1) * kCols / per_row;
    const unsigned noise = unsigned(i) * 2654435761U >> 12;
    columns[i] = low + noise % (high - low);
    values[i] = dense[row * kCols + columns[i]] = float(noise % 7) - 3;
  }
  if (threadIdx.x == 0) starts[row + 1] = (row + 1) * per_row;
}

int main() {
  constexpr size_t kAll = size_t{kRows} * kCols;
  std::vector<float> host_x(kCols);
  for (int j = 0; j < kCols; ++j) host_x[j] = float(j % 11 - 5);
  const DeviceArray<float> dense(kAll), values(kAll), x(host_x), y(kRows), sparse_y(kRows);
  const DeviceArray<int> starts(std::vector<int>(kRows + 1)), columns(kAll);

  printf("%7s %12s %9s %9s  %s\n", "density", "sparse bytes", "dense", "sparse", "winner");
  bool agree = true;
  for (const int percent : {100, 70, 50, 40, 30, 10, 1}) {
    const int per_row = kCols * percent / 100;
    lab::check(cudaMemset(dense.data(), 0, kAll * sizeof(float)));
    make_row<<<kRows, 256>>>(dense.data(), starts.data(), columns.data(), values.data(), per_row);
    const auto run_dense = [&] {
      dense_product<<<kRows / kWarps, dim3(32, kWarps)>>>(
          reinterpret_cast<float4*>(dense.data()), reinterpret_cast<float4*>(x.data()), y.data());
    };
    const auto run_sparse = [&] {
      solve(starts.data(), columns.data(), values.data(), x.data(), sparse_y.data(), kRows, kCols,
            kRows * per_row);
    };
    run_dense(), run_sparse();
    lab::check(cudaGetLastError());
    agree &= y.to_host() == sparse_y.to_host();

    const auto dense_time = lab::median_time(run_dense), sparse_time = lab::median_time(run_sparse);
    printf("%6d%% %11.2fx", percent, (8.0 * per_row + 4) / (4.0 * kCols));
    lab::print_time(dense_time), lab::print_time(sparse_time);
    printf("  %s\n", !dense_time ? "-" : sparse_time < dense_time ? "sparse" : "dense");
  }
  return agree ? 0 : 1;
}
