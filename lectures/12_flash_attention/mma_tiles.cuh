// Attention's two products by mma.sync, for a block of four warps.
#pragma once

#include "running_rows.cuh"
#include "tile_order.cuh"

// A warp owns its queries outright, in kStrips strips of 16, so warps exchange nothing. With two
// strips, each fragment of k or v that is loaded serves twice.
constexpr int kStrips = 2;
constexpr int kWarps = 4;
constexpr int kKeys = 64;
constexpr int kThreads = 32 * kWarps, kQueries = 16 * kStrips * kWarps;

// 16 bytes of padding put the eight rows that ldmatrix reads at once in different banks.
template <int kD>
struct MmaShared {
  alignas(16) bf16 q[kQueries][kD + 8], k[kKeys][kD + 8], v[kKeys][kD + 8];
};

// Calls copy(to, from, inside) for this thread's share of a tile's 16-byte pieces. `inside` is
// false for rows that the matrix lacks, which must become zeros.
template <int kRows, int kPadded, class Copy>
__device__ void for_each_piece(bf16 (&tile)[kRows][kPadded], const bf16* matrix, int first, int end,
                               Copy copy) {
  constexpr int kD = kPadded - 8, kLanes = kD % 64 == 0 ? 8 : 4;
  int own_row = threadIdx.x / kLanes, column = threadIdx.x % kLanes * 8;
  const bf16* from = matrix + ptrdiff_t(first + own_row) * kD + column;
#pragma unroll
  for (int step = 0; step < kRows; step += kThreads / kLanes) {
    bool inside = unsigned(first + own_row + step) < unsigned(end);  // a negative row is not
#pragma unroll
    for (int c = 0; c < kD; c += 8 * kLanes)
      copy(&tile[step + own_row][column + c], from + step * kD + c, inside);
  }
}

template <int kD>
class MmaWarp {
 public:
  __device__ MmaWarp(MmaShared<kD>& shared, int block_first_query)
      : shared_(shared), first_query_(block_first_query + row_) {}

  // scores = q k'. The rows of k are the columns of the B operand, just as mma.sync wants them.
  __device__ void score() {
#pragma unroll
    for (int i = 0; i < kStrips * kKeys / 2; ++i)
      scores_[i / (kKeys / 2)][i / 4 % (kKeys / 8)][i % 4] = 0;
#pragma unroll
    for (int c = 0; c < kD; c += 16) {
      uint32_t q[kStrips][4], k[4];
#pragma unroll
      for (int s = 0; s < kStrips; ++s)
        lab::load_matrices(q[s], &shared_.q[row_ + 16 * s + lane_ % 16][c + lane_ / 16 * 8]);
#pragma unroll
      for (int j = 0; j < kKeys / 8; j += 2) {
        lab::load_matrices(k, &shared_.k[8 * j + lane_ / 16 * 8 + lane_ % 8][c + (lane_ & 8)]);
#pragma unroll
        for (int s = 0; s < kStrips; ++s) {
          lab::mma_16x8x16(scores_[s][j], q[s], k[0], k[1]);
          lab::mma_16x8x16(scores_[s][j + 1], q[s], k[2], k[3]);
        }
      }
    }
  }

  // The softmax, then out += weights v. ldmatrix transposes v on the way.
  __device__ void mix_values(const Attention<bf16>& a, int first_key) {
    if (first_key + kKeys > a.keys_seen_by(first_query_)) {
#pragma unroll
      for (int s = 0; s < kStrips; ++s) mask(scores_[s], a, first_query_ + 16 * s, first_key);
    }
    uint32_t weights[kStrips][kKeys / 16][4], v[4];
#pragma unroll
    for (int s = 0; s < kStrips; ++s) {
      rows_[s].weigh(scores_[s]);
      rows_[s].rescale();
      to_operand(scores_[s], weights[s]);
    }
#pragma unroll
    for (int step = 0; step < kKeys / 16; ++step) {
#pragma unroll
      for (int j = 0; j < kD / 8; j += 2) {
        lab::load_matrices_transposed(v,
                                      &shared_.v[16 * step + lane_ % 16][8 * j + lane_ / 16 * 8]);
#pragma unroll
        for (int s = 0; s < kStrips; ++s) {
          lab::mma_16x8x16(rows_[s].out[j], weights[s][step], v[0], v[1]);
          lab::mma_16x8x16(rows_[s].out[j + 1], weights[s][step], v[2], v[3]);
        }
      }
    }
  }

  // The warp's own rows of q are no longer needed, so the output passes through them.
  __device__ void store(const Attention<bf16>& a) {
#pragma unroll
    for (int s = 0; s < kStrips; ++s)
      rows_[s].store(a, first_query_ + 16 * s, &shared_.q[row_ + 16 * s]);
  }

 private:
  MmaShared<kD>& shared_;
  int lane_ = threadIdx.x % 32, row_ = threadIdx.x / 32 * 16 * kStrips, first_query_;
  float scores_[kStrips][kKeys / 8][4];
  RunningRows<kD> rows_[kStrips];
};

template <int kD>
void launch_mma(void (*kernel)(Attention<bf16>), const Attention<bf16>& all) {
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(MmaShared<kD>));
  kernel<<<all.heads * tiles_in(all.queries, kQueries), kThreads, sizeof(MmaShared<kD>)>>>(all);
}
