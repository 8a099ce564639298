// An int8 product through shared tiles, as in lecture 05, with four codes in each word.
#pragma once

#include <cstdint>

constexpr int kTile = 64, kWords = 16;            // a tile is 64 rows of 64 codes
constexpr int kSide = 16, kEach = kTile / kSide;  // 16 x 16 threads, with 4 x 4 sums each

// Calls finish(row, column, sum) for each element of a (m x k) times the transpose of b (n x k).
template <class Finish>
__global__ void dp4a_product(const int* a, const int* b, int m, int words, int n, Finish finish) {
  __shared__ int a_tile[kTile][kWords + 1], b_tile[kTile][kWords + 1];  // padded against conflicts
  const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.x * kTile, left = blockIdx.y * kTile;
  int sums[kEach][kEach] = {};
  for (int first = 0; first < words; first += kWords) {
    for (int row = y; row < kTile; row += kSide) {
      const bool inside = first + x < words;
      a_tile[row][x] = inside && top + row < m ? a[size_t(top + row) * words + first + x] : 0;
      b_tile[row][x] = inside && left + row < n ? b[size_t(left + row) * words + first + x] : 0;
    }
    __syncthreads();  // the tiles are whole
    for (int w = 0; w < kWords; ++w) {
      int as[kEach], bs[kEach];
      for (int i = 0; i < kEach; ++i) {
        as[i] = a_tile[y + i * kSide][w];
        bs[i] = b_tile[x + i * kSide][w];
      }
      for (int i = 0; i < kEach; ++i) {
        for (int j = 0; j < kEach; ++j) sums[i][j] = __dp4a(as[i], bs[j], sums[i][j]);
      }
    }
    __syncthreads();  // everyone has read them, so they may be overwritten
  }
  for (int i = 0; i < kEach; ++i) {
    for (int j = 0; j < kEach; ++j) {
      const int row = top + y + i * kSide, column = left + x + j * kSide;
      if (row < m && column < n) finish(row, column, sums[i][j]);
    }
  }
}

template <class Finish>
void multiply(const int8_t* a, const int8_t* b, int m, int k, int n, Finish finish) {
  const dim3 grid((m + kTile - 1) / kTile, (n + kTile - 1) / kTile);
  dp4a_product<<<grid, dim3(kSide, kSide)>>>(reinterpret_cast<const int*>(a),
                                             reinterpret_cast<const int*>(b), m, k / 4, n, finish);
}
