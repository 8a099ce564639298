// The warps of a block that compute. Warp w has columns 64 w to 64 w + 63 of every strip, so there
// are as many as heads. Eight lanes, a team, cover those columns with a piece each.
#pragma once

#include "loader.cuh"
#include "mail.cuh"

// The kernel is compiled twice. With this many warps a thread can have 128 registers, and with the
// 25 of the largest model only 72.
constexpr int kFewWarps = 12;

template <int kMostWarps>
struct Shared {
  Stages ring;
  // What each warp tells the others; zeros for warps that are not there. The two sides take turns,
  // so that one can be written while the other is still being read.
  alignas(8) float notes[2][kMostWarps][kHead + 2];
  float state[kMostWarps * kHead];  // kept up to date only in this block's own rows
};

// When the warps give a stage back to the loader.
enum class Release { AfterMeeting, AfterLoads };

template <int kMostWarps, Release kRelease>
struct Crew {
  __device__ float* my_notes() const { return shared.notes[side][warp]; }

  // Every warp has written its notes, and may now read everyone's.
  __device__ void meet() {
    lab::sync_named(1, threads);
    side ^= 1;
  }

  __device__ float note_of(int other_warp, int i) const {
    return shared.notes[side ^ 1][other_warp][i];
  }

  __device__ float sum_of_notes(int i) const {
    float sums[4];  // so that an addition need not wait for the last
#pragma unroll
    for (int w = 0; w < kMostWarps; ++w)
      sums[w % 4] = w < 4 ? note_of(w, i) : sums[w % 4] + note_of(w, i);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  }

  __device__ const uint4* await_stage() const { return shared.ring.await(at).pieces; }

  // A stage is given back at one of these two moments. At the first, each thread speaks for itself.
  __device__ void release_after_loads() {
    if (kRelease != Release::AfterLoads) return;
    shared.ring.empty[at.slot].arrive();
    at.advance();
  }

  // After a meeting, one warp can speak for all. The first has results to post.
  __device__ void release_after_meeting() {
    if (kRelease != Release::AfterMeeting) return;
    if (warp == plan.model.heads - 1) shared.ring.release(at);
    at.advance();
  }

  const Plan& plan;
  Shared<kMostWarps>& shared;
  int threads = 32 * plan.model.heads, warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  int team = lane / 8, piece = lane % 8;
  int side = 0;
  bool attends = false;  // to some of the cache, in every layer
  lab::Cursor<kStages> at = {};
};

// This thread's two neighbours in a vector of `width`.
__device__ inline __nv_bfloat162 my_pair(const bf16* vector) {
  return reinterpret_cast<const __nv_bfloat162*>(vector)[threadIdx.x];
}
