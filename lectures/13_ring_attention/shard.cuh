// The tokens that one rank holds, and the kernel that runs its queries over another shard's keys.
#pragma once

#include "device/cuda_check.cuh"
#include "partial.cuh"
#include "ranks/piece.hpp"

// Tokens first, first + step, ... of the sequence.
struct Shard {
  int first, step, count;

  __host__ __device__ int position(int i) const { return first + i * step; }

  // How many of these tokens the query at `query` may see. They are always the first few.
  __host__ __device__ int seen_by(int query) const {
    int reached = query < first ? 0 : (query - first) / step + 1;
    return reached < count ? reached : count;
  }
};

using Sharding = Shard (*)(int tokens, int ranks, int rank);

inline Shard contiguous(int tokens, int ranks, int rank) {
  lab::Piece piece = lab::piece_of(tokens, ranks, rank);
  return {int(piece.first), 1, int(piece.count)};
}

inline Shard striped(int tokens, int ranks, int rank) {
  return {rank, ranks, int(lab::piece_of(tokens, ranks, rank).count)};
}

// What stays on a rank for the whole ring. q and out are [count][heads][d].
struct Resident {
  Shard shard;
  int heads, d;
  const float* q;
  float *out, *lse;
};

// A warp for each query and head. `visitors` holds the keys of the shard `keys`, then its values.
__global__ void attend_visitors(Resident own, const float* visitors, Shard keys, bool is_first) {
  size_t row = blockIdx.x, width = size_t(own.heads) * own.d;
  int seen = keys.seen_by(own.shard.position(row / own.heads));
  const float* k = visitors + row % own.heads * own.d;
  Partial result = attend(own.q + row * own.d, k, k + keys.count * width, seen, width, own.d);
  if (!is_first) result.merge({load_row(own.out + row * own.d, own.d), own.lse[row], 1});
  __syncwarp();  // every lane has read the old lse
  store_row(own.out + row * own.d, own.d, result.out());
  if (threadIdx.x == 0) own.lse[row] = result.lse();
}

inline void attend_step(const Resident& own, const float* visitors, Shard keys, int step,
                        cudaStream_t stream) {
  if (own.shard.count > 0)
    attend_visitors<<<own.shard.count * own.heads, 32, 0, stream>>>(own, visitors, keys, step == 0);
}

// Between a whole sequence's array, with `width` floats for each token, and a shard's own.
inline void take_shard(float* to, const float* whole, Shard shard, size_t width,
                       cudaStream_t stream) {
  if (shard.count == 0) return;
  size_t bytes = width * sizeof(float);
  lab::check(cudaMemcpy2DAsync(to, bytes, whole + shard.first * width, shard.step * bytes, bytes,
                               shard.count, cudaMemcpyDefault, stream));
}

inline void return_shard(float* whole, const float* from, Shard shard, size_t width,
                         cudaStream_t stream) {
  if (shard.count == 0) return;
  size_t bytes = width * sizeof(float);
  lab::check(cudaMemcpy2DAsync(whole + shard.first * width, shard.step * bytes, from, bytes, bytes,
                               shard.count, cudaMemcpyDefault, stream));
}
