// fp32 flash attention in which both products are register-tiled matmuls, as in lecture 05.
#pragma once

#include "attention.cuh"

// A block takes kQueries queries, kKeys keys at a time. Eight neighbouring lanes form a team that
// owns kRows of the queries; each lane holds an eighth of the team's scores and of its output.
template <int kD, int kQueries = 64, int kKeys = 32, int kRows = 4>
class RegisterTiles {
 public:
  static constexpr int kTeams = kQueries / kRows, kThreads = 8 * kTeams;

  // The padding puts the same column of eight rows in different banks.
  struct Shared {
    float4 q[kQueries][kD / 4 + 1];
    float4 k_or_v[kKeys][kD / 4 + 1];
    alignas(16) float weights[kQueries][kKeys + 8];
  };

  // `a` is one head, with rows that start in_stride and out_stride floats apart. lse may be null.
  __device__ void attend(const Attention<float>& a, int first_query, int in_stride,
                         int out_stride) {
    extern __shared__ float4 memory[];
    Shared& shared = *reinterpret_cast<Shared*>(memory);
    load(shared.q, a.q, first_query, a.queries, in_stride);
    for (int r = 0; r < kRows; ++r) top_[r] = -INFINITY;

    for (int first = 0; first < a.keys_seen_by(first_query + kQueries - 1); first += kKeys) {
      float scores[kRows][kKeys / 8] = {};
      load(shared.k_or_v, a.k, first, a.keys, in_stride);
      __syncthreads();  // the keys are in
      score(shared, scores);
      __syncthreads();  // everyone has finished with them
      load(shared.k_or_v, a.v, first, a.keys, in_stride);
#pragma unroll
      for (int r = 0; r < kRows; ++r)
        weigh(r, scores[r], a.keys_seen_by(first_query + row(r)) - first, shared.weights[row(r)]);
      __syncthreads();  // the values and the weights are in
      mix_values(shared);
      __syncthreads();  // everyone has finished with them
    }
#pragma unroll
    for (int r = 0; r < kRows; ++r) store(r, a, first_query + row(r), out_stride);
  }

 private:
  __device__ int row(int r) const { return r * kTeams + team_; }

  // Rows past the end become zeros.
  template <int kCount>
  __device__ static void load(float4 (&tile)[kCount][kD / 4 + 1], const float* rows, int first,
                              int end, int stride) {
#pragma unroll
    for (int step = 0; step < kCount * kD / 4; step += kThreads) {
      unsigned i = step + threadIdx.x, r = i / (kD / 4), c = i % (kD / 4);
      if (kCount * kD / 4 % kThreads != 0 && r >= kCount) break;
      float4 piece = {};
      if (first + r < end)
        piece = reinterpret_cast<const float4*>(rows + size_t(first + r) * stride)[c];
      tile[r][c] = piece;
    }
  }

  __device__ void score(const Shared& shared, float (&scores)[kRows][kKeys / 8]) const {
#pragma unroll 4
    for (int c = 0; c < kD / 4; ++c) {
      float4 k[kKeys / 8];
      for (int j = 0; j < kKeys / 8; ++j) k[j] = shared.k_or_v[8 * j + lane_][c];
      for (int r = 0; r < kRows; ++r) {
        float4 q = shared.q[row(r)][c];
        for (int j = 0; j < kKeys / 8; ++j)
          scores[r][j] = scores[r][j] + q.x * k[j].x + q.y * k[j].y + q.z * k[j].z + q.w * k[j].w;
      }
    }
  }

  // The online softmax, a tile at a time. The query sees the first `seen` keys of this tile.
  __device__ void weigh(int r, float (&scores)[kKeys / 8], int seen, float* weights) {
    float top = top_[r];
    for (int j = 0; j < kKeys / 8; ++j) {
      scores[j] = 8 * j + lane_ < seen ? scores[j] * rsqrtf(kD) : -INFINITY;
      top = fmaxf(top, scores[j]);
    }
    for (int flip = 4; flip >= 1; flip /= 2)
      top = fmaxf(top, __shfl_xor_sync(0xffffffff, top, flip));
    float shrink = __expf(top_[r] - top);
    top_[r] = top;
    total_[r] *= shrink;
    for (int c = 0; c < kD / 8; ++c) out_[r][c] *= shrink;
    for (int j = 0; j < kKeys / 8; ++j) {
      float weight = __expf(scores[j] - top);
      total_[r] += weight;
      weights[8 * j + lane_] = weight;
    }
  }

  __device__ void mix_values(const Shared& shared) {
#pragma unroll 2
    for (int key = 0; key < kKeys; key += 4) {
      float4 weights[kRows];
      for (int r = 0; r < kRows; ++r)
        weights[r] = *reinterpret_cast<const float4*>(&shared.weights[row(r)][key]);
#pragma unroll
      for (int j = 0; j < 4; ++j) {
        for (int c = 0; c < kD / 32; ++c) {
          float4 v = shared.k_or_v[key + j][8 * c + lane_];
          for (int r = 0; r < kRows; ++r) {
            float weight = (&weights[r].x)[j], *out = &out_[r][4 * c];
            out[0] += weight * v.x, out[1] += weight * v.y;
            out[2] += weight * v.z, out[3] += weight * v.w;
          }
        }
      }
    }
  }

  __device__ void store(int r, const Attention<float>& a, int query, int stride) const {
    float total = total_[r];
    for (int flip = 4; flip >= 1; flip /= 2) total += __shfl_xor_sync(0xffffffff, total, flip);
    if (query >= a.queries) return;
    float share = 1 / total;
    for (int c = 0; c < kD / 32; ++c) {
      const float* out = &out_[r][4 * c];
      reinterpret_cast<float4*>(a.out + size_t(query) * stride)[8 * c + lane_] = {
          out[0] * share, out[1] * share, out[2] * share, out[3] * share};
    }
    if (lane_ == 0 && a.lse != nullptr) a.lse[query] = top_[r] + logf(total);
  }

  int team_ = threadIdx.x / 8, lane_ = threadIdx.x % 8;
  float top_[kRows], total_[kRows] = {}, out_[kRows][kD / 8] = {};
};

// Launches kernel(arguments...) with the threads and the shared memory that Tiles needs.
template <class Tiles, class... Arguments>
void launch_tiles(void (*kernel)(Arguments...), unsigned blocks, Arguments... arguments) {
  constexpr int kBytes = sizeof(typename Tiles::Shared);
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes);
  kernel<<<blocks, Tiles::kThreads, kBytes>>>(arguments...);
}
