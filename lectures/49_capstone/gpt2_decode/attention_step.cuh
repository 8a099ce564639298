// The new token's attention, a block to a head. It also adds the token's key and value to the
// cache.
#pragma once

#include <cfloat>

#include "basics/lanes.cuh"
#include "basics/model.cuh"

struct AttentionStep {
  // A team of eight lanes takes every kTeams-th position, and keeps an online softmax of its own.
  static constexpr int kThreads = 512, kTeams = kThreads / 8;
  static constexpr int kAhead = 4;  // positions that a team has in flight

  struct Running {
    __device__ void add(float score, const Eight& value) {
      const float most = fmaxf(top, score), shrink = exp2f(top - most),
                  weight = exp2f(score - most);
      for (int j = 0; j < 8; ++j) sum[j] = sum[j] * shrink + weight * value[j];
      top = most, total = total * shrink + weight;
    }
    float top = -FLT_MAX, total = 0;
    Eight sum = {};
  };

  [[nodiscard]] int blocks() const { return heads; }

  template <class Wait>
  __device__ void run(Wait wait_for_input) const {
    const int team = threadIdx.x / 8, piece = threadIdx.x % 8;
    uint4* my_keys = reinterpret_cast<uint4*>(keys) + size_t(blockIdx.x) * context * 8 + piece;
    uint4* my_values = reinterpret_cast<uint4*>(values) + size_t(blockIdx.x) * context * 8 + piece;
    for (int at = team; at < position && piece % 4 == 0; at += kTeams)
      prefetch_to_l2(&my_keys[8 * at]), prefetch_to_l2(&my_values[8 * at]);
    wait_for_input();

    const Eight* fresh = qkv + 8 * blockIdx.x + piece;
    const Eight query = fresh[0], key = fresh[8 * heads], value = fresh[16 * heads];
    const auto score_of = [&](const Eight& k) {
      return sum_of_lanes<8>(dot(query, k)) * kScoreScale;
    };
    Running mine;
    if (const float score = score_of(key); team == 0) {
      mine.add(score, value);
      my_keys[8 * position] = lab::pack(key), my_values[8 * position] = lab::pack(value);
    }
    for (int first = 0; first < position; first += kAhead * kTeams) {
      uint4 k[kAhead] = {}, v[kAhead] = {};
      for (int i = 0, at = first + team; i < kAhead; ++i, at += kTeams) {
        if (at < position) k[i] = my_keys[8 * at], v[i] = my_values[8 * at];
      }
      for (int i = 0, at = first + team; i < kAhead; ++i, at += kTeams) {
        const float score = score_of(lab::unpack(k[i]));
        if (at < position) mine.add(score, lab::unpack(v[i]));
      }
    }
    merge(mine);
  }

  __device__ void merge(const Running& mine) const {
    __shared__ Eight sums[kTeams][8];
    const float shrink = exp2f(mine.top - lab::block_max(mine.top));
    const float share = shrink / lab::block_sum(threadIdx.x % 8 == 0 ? mine.total * shrink : 0);
    for (int j = 0; j < 8; ++j) sums[threadIdx.x / 8][threadIdx.x % 8][j] = mine.sum[j] * share;
    __syncthreads();  // a thread adds up one column of every team's sums
    if (const int c = threadIdx.x; c < kHead) {
      float sum = 0;
      for (const auto& of_team : sums) sum += of_team[c / 8][c % 8];
      out[blockIdx.x * kHead + c] = sum;
    }
  }

  const Eight* qkv;
  bf16 *keys, *values;
  float* out;
  int heads, context, position;
};
