// Layer norm, backward, with the residual's gradient added in. dx takes the place of x.
//
// As in lecture 28, a thread has the same eight columns in row after row, so that its share of
// dgain and dbias stays in registers. The threads that cover a row are a team, with a barrier of
// its own. With the mean and the scale saved, a team meets only once for every few rows.
#pragma once

#include "device/card.cuh"
#include "layer_norm.cuh"

namespace train {

constexpr int kTeamThreads = 512, kMostTeams = 8, kRowsAtOnce = 4;

struct NormBackward {
  Matrix x, dy, d_residual;  // the last has no data where the norm has no residual path round it
  const RowStatistics* statistics;
  const float* gain;
  float *dgain, *dbias;
};

// Sums each value across a team. Successive calls must take turns with `side`.
__device__ inline void team_sums(float2 (&values)[kRowsAtOnce], int side) {
  __shared__ float2 of_warp[2][kTeamThreads / 32][kRowsAtOnce];
  const int warps = blockDim.x / 32;
  auto* const team = &of_warp[side][threadIdx.y * warps];
  for (int r = 0; r < kRowsAtOnce; ++r) {
    const float2 sum{warp_sum(values[r].x), warp_sum(values[r].y)};
    if (threadIdx.x % 32 == 0) team[threadIdx.x / 32][r] = sum;
    values[r] = {};
  }
  sync_named(1 + threadIdx.y, blockDim.x);  // and all have read the other side by now
  for (int w = 0; w < warps; ++w) {
    for (int r = 0; r < kRowsAtOnce; ++r) values[r].x += team[w][r].x, values[r].y += team[w][r].y;
  }
}

// Adds up the teams' shares of a gradient, and makes one atomic for each column.
__device__ inline void add_shares(float* gradient, const Eight& share, int columns) {
  __shared__ Eight shares[kTeamThreads];
  const int thread = threadIdx.y * blockDim.x + threadIdx.x;
  shares[thread] = share;
  __syncthreads();  // each thread reads every team's share of a column
  for (int c = thread; c < columns; c += blockDim.x * blockDim.y) {
    float sum = 0;
    for (int team = 0; team < blockDim.y; ++team) sum += shares[team * blockDim.x + c / 8][c % 8];
    atomicAdd(&gradient[c], sum);
  }
  __syncthreads();  // before another call overwrites them
}

__global__ void __launch_bounds__(kTeamThreads, 1) normalise_backward(NormBackward a) {
  await_earlier_kernels();
  const int p = threadIdx.x, teams = gridDim.x * blockDim.y;
  const bool inside = p < a.x.columns / 8;  // the others bring zeros to the sums
  const Eight gains = inside ? reinterpret_cast<const Eight*>(a.gain)[p] : Eight{};
  const float each = 1.0F / a.x.columns;
  Eight dgain{}, dbias{};
  int last = a.x.rows - 1 - int(threadIdx.y * gridDim.x + blockIdx.x) * kRowsAtOnce;
  for (int side = 0; last >= 0; last -= teams * kRowsAtOnce, side ^= 1) {
    uint4 x[kRowsAtOnce]{}, dy[kRowsAtOnce]{}, d_residual[kRowsAtOnce]{};
    RowStatistics of[kRowsAtOnce]{};
#pragma unroll
    for (int r = 0; r < kRowsAtOnce; ++r) {
      if (!inside || r > last) continue;
      x[r] = a.x.piece(last - r, p), dy[r] = a.dy.piece(last - r, p);
      if (a.d_residual.data != nullptr) d_residual[r] = a.d_residual.piece(last - r, p);
      of[r] = a.statistics[last - r];
    }

    float2 sums[kRowsAtOnce]{};  // of dy * gain, and of that times normed
#pragma unroll
    for (int r = 0; r < kRowsAtOnce; ++r) {
      const Eight values = unpack(x[r]), incoming = unpack(dy[r]);
      for (int j = 0; j < 8; ++j) {
        const float weighted = incoming[j] * ((values[j] - of[r].mean) * of[r].scale);
        sums[r].x += incoming[j] * gains[j], sums[r].y += weighted * gains[j];
        dbias[j] += incoming[j], dgain[j] += weighted;
      }
    }
    team_sums(sums, side);

#pragma unroll
    for (int r = 0; r < kRowsAtOnce; ++r) {
      const Eight values = unpack(x[r]), incoming = unpack(dy[r]);
      const float shift = sums[r].x * each, stretch = sums[r].y * each * of[r].scale;
      Eight dx = unpack(d_residual[r]);
      for (int j = 0; j < 8; ++j)
        dx[j] +=
            of[r].scale * (incoming[j] * gains[j] - shift - (values[j] - of[r].mean) * stretch);
      if (inside && r <= last) a.x.piece(last - r, p) = pack(dx);
    }
  }
  add_shares(a.dgain, dgain, a.x.columns);
  add_shares(a.dbias, dbias, a.x.columns);
}

inline void layer_norm_backward(const NormBackward& a) {
  const int team = tiles_in(a.x.columns / 8, 32) * 32, teams = min(kMostTeams, kTeamThreads / team);
  const int blocks = min(multiprocessors(), tiles_in(a.x.rows, teams * kRowsAtOnce));
  launch_early(normalise_backward, blocks, dim3(team, teams), 0, a);
}

}  // namespace train
