// A matrix of bf16, seen as panels: strips of 64 columns, the width of a box and of a head.
#pragma once

#include "device/pieces.cuh"
#include "device/tma.cuh"

namespace train {

using namespace lab;

constexpr int kPanel = kBoxColumns;

__host__ __device__ constexpr int tiles_in(int length, int tile) {
  return (length + tile - 1) / tile;
}

struct Matrix {
  // As the weights are kept, which no kernel writes through this.
  static Matrix row_major(const bf16* data, int rows, int columns) {
    return {const_cast<bf16*>(data), rows, columns, size_t(columns), kPanel};
  }

  // As activations are kept: [panel][row][64]. With a row for each token, that is already the
  // [head][sequence][position][64] that attention wants, so nothing is ever transposed.
  static Matrix in_panels(bf16* data, int rows, int columns) {
    return {data, rows, columns, kPanel, size_t(rows) * kPanel};
  }

  [[nodiscard]] size_t size() const { return size_t(rows) * columns; }

  // Each layer has a matrix of its own, and they lie end to end.
  Matrix operator[](int layer) const {
    return {data + layer * size(), rows, columns, row_stride, panel_stride};
  }

  // Columns 8p to 8p + 7 of a row.
  [[nodiscard]] __device__ uint4& piece(int row, int p) const {
    return reinterpret_cast<uint4*>(data + p / 8 * panel_stride + row * row_stride)[p % 8];
  }

  // For load_box(shared, map, panel, row, 0, landed). The panels of further layers count on.
  [[nodiscard]] CUtensorMap map(unsigned box_rows, unsigned box_panels, int layers = 1) const {
    return strided_map<3>(data, {kPanel, size_t(rows), size_t(layers) * columns / kPanel},
                          {row_stride * sizeof(bf16), panel_stride * sizeof(bf16)},
                          {kPanel, box_rows, box_panels}, CU_TENSOR_MAP_SWIZZLE_128B);
  }

  bf16* data;
  int rows, columns;
  size_t row_stride, panel_stride;
};

}  // namespace train
