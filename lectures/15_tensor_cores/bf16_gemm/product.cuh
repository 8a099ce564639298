// A product's three matrices, as the rungs from 10 on reach them, and a choice among ways to do it.
#pragma once

#include <algorithm>

#include "device/hopper/pipeline.cuh"

using namespace lab;

inline int tiles_in(int length, int tile) { return (length + tile - 1) / tile; }

struct Product {
  const bf16 *a, *b;
  bf16* c;
  int m, k, n;
};

// `a_rows` and `b_rows` are how many one request fetches.
struct Inputs {
  Inputs(const Product& p, int a_rows, int b_rows)
      : a(matrix_map(p.a, p.m, p.k, a_rows)), b(matrix_map(p.b, p.n, p.k, b_rows)) {}
  __device__ void prefetch() const { prefetch_map(a), prefetch_map(b); }
  CUtensorMap a, b;
};

// TMA is slow to make up the zeros past an edge, so a tile that would hang over moves back inside.
// It then overlaps its neighbours, which store through maps that end where it begins.
struct Output {
  Output(const Product& p, int height, int width)
      : last_top(std::max(p.m - height, 0)),
        last_left(std::max(p.n - width, 0)),
        maps{{part_of_c(p, last_top, last_left), part_of_c(p, last_top, p.n)},
             {part_of_c(p, p.m, last_left), part_of_c(p, p.m, p.n)}} {}

  // A map may not be empty. Where one would be, no tile uses it.
  static CUtensorMap part_of_c(const Product& p, cuuint64_t rows, cuuint64_t columns) {
    return strided_map<2>(p.c, {std::max<cuuint64_t>(columns, 8), std::max<cuuint64_t>(rows, 1)},
                          {p.n * sizeof(bf16)}, {kBoxColumns, Outbox::kRows},
                          CU_TENSOR_MAP_SWIZZLE_128B);
  }

  // Where the tile that was meant for (row, column) lies, and the map that it stores through.
  [[nodiscard]] __device__ int top(int row) const { return min(row, last_top); }
  [[nodiscard]] __device__ int left(int column) const { return min(column, last_left); }
  [[nodiscard]] __device__ const CUtensorMap& map(int row, int column) const {
    return maps[row >= last_top][column >= last_left];
  }

  __device__ void prefetch(int row, int column) const { prefetch_map(map(row, column)); }

  // Stores this warp's 16 rows of that tile.
  template <int kTiles>
  __device__ void store(const float (&sums)[kTiles][4], Outbox& outbox, int row, int column) const {
    ParcelOf<8 * kTiles> parcel(outbox, map(row, column));
    parcel.pack(sums, top(row) + threadIdx.x / 32 * 16, left(column));
    parcel.send_rest();
    wait_for_stores<0>();
  }

  int last_top, last_left;
  CUtensorMap maps[2][2];
};

// One way to do a product, and how long it should take.
struct Plan {
  double cycles;
  void (*launch)(const Product&);
};

inline void launch_quickest(const Product& p, std::initializer_list<Plan> plans) {
  std::min(plans, [](Plan x, Plan y) { return x.cycles < y.cycles; }).launch(p);
}
