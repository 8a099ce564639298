// The arguments that every attention kernel in this lecture takes.
#pragma once

#include <cmath>
#include <stdexcept>
#include <string>
#include <type_traits>

// q and out are [heads][queries][d], k and v are [heads][keys][d], and lse is [heads][queries].
// No head looks at another, so the heads of a whole batch are simply counted together.
template <class T>
struct Attention {
  const T *q, *k, *v;
  T* out;
  float* lse;
  int heads, queries, keys, d;
  bool causal;

  // The query sees the keys below this number.
  __host__ __device__ int keys_seen_by(int query) const {
    return causal && query < keys ? query + 1 : keys;
  }

  // One head of it.
  __device__ Attention head(size_t index) const {
    const size_t query = index * queries * d, key = index * keys * d;
    return {q + query, k + key, v + key, out + query, lse + index * queries,
            1,         queries, keys,    d,           causal};
  }
};

__host__ __device__ constexpr int tiles_in(int length, int tile) {
  return (length + tile - 1) / tile;
}

// Arrays in registers need their size at compile time: calls launch(d) with d as a constant.
template <class Launch>
void with_head_size(int d, Launch launch) {
  if (d == 64) return launch(std::integral_constant<int, 64>());
  if (d == 96) return launch(std::integral_constant<int, 96>());
  if (d == 128) return launch(std::integral_constant<int, 128>());
  throw std::invalid_argument("the head size must be 64, 96 or 128, not " + std::to_string(d));
}
