// TMA, the copy engine: one thread names a box of a matrix, and hardware moves it.
//
// The boxes here are 64 bf16 wide unless said otherwise, so a row of one is 128 bytes. In shared
// memory a box starts on a multiple of 1,024 bytes and is swizzled: see swizzled(). A wider tile is
// several boxes, one after another. Past a matrix's edge, loads give zeros and stores are dropped.
#pragma once

#include <cuda.h>

#include <array>
#include <stdexcept>
#include <string>

#include "device/barriers.cuh"
#include "device/cuda_check.cuh"

namespace lab {

constexpr int kBoxColumns = 64;

// Where element (row, column) of a box lies: 16-byte piece p of row r is at piece p ^ (r % 8).
__device__ inline int swizzled(int row, int column) {
  return row * kBoxColumns + (column ^ (row % 8 * 8));
}

// The block's dynamic shared memory, aligned for boxes. Launch with sizeof(Storage) bytes.
template <class Storage>
__device__ Storage& shared_storage() {
  extern __shared__ __align__(1024) unsigned char dynamic_shared_bytes[];
  return *reinterpret_cast<Storage*>(dynamic_shared_bytes);
}

// The driver's function, fetched through the runtime so that nothing has to link with -lcuda.
inline auto* tensor_map_encoder() {
  static void* const function = [] {
    void* found = nullptr;
#if CUDART_VERSION >= 12050
    check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000,
                                           cudaEnableDefault));
#else
    check(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &found, cudaEnableDefault));
#endif
    if (found == nullptr) throw std::runtime_error("this driver is too old for TMA");
    return found;
  }();
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

// A tensor map of an array of 16-bit elements. `sizes` and `box` go from the innermost dimension
// outwards; so do `strides`, in bytes, but from the second on. A kernel takes the map as a
// `const __grid_constant__ CUtensorMap`.
template <size_t kRank>
CUtensorMap strided_map(const void* base, const std::array<cuuint64_t, kRank>& sizes,
                        const std::array<cuuint64_t, kRank>& strides,
                        const std::array<cuuint32_t, kRank>& box, CUtensorMapSwizzle swizzle) {
  std::array<cuuint32_t, kRank> steps;
  steps.fill(1);
  CUtensorMap map;
  const CUresult result = tensor_map_encoder()(
      &map, CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, kRank, const_cast<void*>(base), sizes.data(),
      strides.data(), box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
      CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (result != CUDA_SUCCESS) {
    throw std::invalid_argument("the driver refused a tensor map with error " +
                                std::to_string(result) +
                                "; sizes must be positive, and a box at most 256 a side");
  }
  // A copy, so that `map` is not the caller's own temporary, which g++ 12 does not always align.
  return CUtensorMap(map);
}

// The same for a dense array.
template <size_t kRank>
CUtensorMap tensor_map(const void* base, const std::array<cuuint64_t, kRank>& sizes,
                       const std::array<cuuint32_t, kRank>& box, CUtensorMapSwizzle swizzle) {
  if (reinterpret_cast<uintptr_t>(base) % 16 != 0 || sizes[0] % 8 != 0) {
    throw std::invalid_argument(
        "TMA needs every row to start on a multiple of 16 bytes; a row of " +
        std::to_string(sizes[0]) + " elements at this address does not");
  }
  std::array<cuuint64_t, kRank> strides;  // in bytes, from the second dimension on
  for (size_t i = 0; i < kRank; ++i) strides[i] = sizes[i] * (i == 0 ? 2 : strides[i - 1]);
  return strided_map<kRank>(base, sizes, strides, box, swizzle);
}

// A row-major matrix, moved in boxes of `box_rows` x 64.
inline CUtensorMap matrix_map(const bf16* base, size_t rows, size_t columns, unsigned box_rows) {
  return tensor_map<2>(base, {columns, rows}, {kBoxColumns, box_rows}, CU_TENSOR_MAP_SWIZZLE_128B);
}

// `count` such matrices, one after another. A box that overhangs one does not run into the next.
inline CUtensorMap matrices_map(const bf16* base, size_t count, size_t rows, size_t columns,
                                unsigned box_rows) {
  return tensor_map<3>(base, {columns, rows, count}, {kBoxColumns, box_rows, 1},
                       CU_TENSOR_MAP_SWIZZLE_128B);
}

// TMA has to read a map before it can use it. This starts that early, and is only a hint.
__device__ inline void prefetch_map(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

// Starts to load the box whose corner is (row, column). Its bytes count towards `landed`.
__device__ inline void load_box(void* shared, const CUtensorMap& map, int row, int column,
                                Mbarrier& landed) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
      "[%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(shared)),
      "l"(&map), "r"(column), "r"(row), "r"(landed.address())
      : "memory");
}

__device__ inline void load_box(void* shared, const CUtensorMap& map, int matrix, int row,
                                int column, Mbarrier& landed) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
      "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(shared)),
      "l"(&map), "r"(column), "r"(row), "r"(matrix), "r"(landed.address())
      : "memory");
}

// Reads the box once, and delivers it to the same place in each block of the cluster whose bit is
// set in `blocks`. In each, its bytes count towards that block's own `landed`.
__device__ inline void multicast_box(void* shared, const CUtensorMap& map, int row, int column,
                                     Mbarrier& landed, uint16_t blocks) {
  asm volatile(
      "{ .reg .b16 blocks; cvt.u16.u32 blocks, %5;"
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".multicast::cluster [%0], [%1, {%2, %3}], [%4], blocks; }" ::"r"(shared_address(shared)),
      "l"(&map), "r"(column), "r"(row), "r"(landed.address()), "r"(unsigned{blocks})
      : "memory");
}

__device__ inline void multicast_box(void* shared, const CUtensorMap& map, int matrix, int row,
                                     int column, Mbarrier& landed, uint16_t blocks) {
  asm volatile(
      "{ .reg .b16 blocks; cvt.u16.u32 blocks, %6;"
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], blocks; }" ::"r"(shared_address(shared)),
      "l"(&map), "r"(column), "r"(row), "r"(matrix), "r"(landed.address()), "r"(unsigned{blocks})
      : "memory");
}

// Starts to store a box. Its writers must have called publish_shared_stores(), and then met this
// thread at a barrier.
__device__ inline void store_box(const CUtensorMap& map, int row, int column, const void* shared) {
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&map),
      "r"(column), "r"(row), "r"(shared_address(shared))
      : "memory");
}

__device__ inline void store_box(const CUtensorMap& map, int matrix, int row, int column,
                                 const void* shared) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(&map),
      "r"(column), "r"(row), "r"(matrix), "r"(shared_address(shared))
      : "memory");
}

// Closes a group: the stores that this thread has started since the last call.
__device__ inline void commit_stores() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }

// Waits until all but this thread's newest kPending groups have left shared memory. Call it before
// their boxes are written again, and before the block ends.
template <int kPending>
__device__ inline void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(kPending) : "memory");
}

// stmatrix, the reverse of load_matrices(): lane 8i + r points at row r of matrix i.
__device__ inline void store_matrices(void* row, const uint32_t (&in)[4]) {
  asm volatile(
      "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(row)),
      "r"(in[0]), "r"(in[1]), "r"(in[2]), "r"(in[3])
      : "memory");
}

}  // namespace lab
