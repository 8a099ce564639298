// Attention in parts, each on a block of its own; and the merging of the parts.
#pragma once

#include "crew.cuh"

__device__ inline float* slots_of_part(const Plan& plan, int head, int part) {
  return plan.mail.parts + (head * kParts + part) * kPartFloats;
}

// By one warp. A single token's weight is 1, when measured from its own score.
__device__ inline void attend_to_new_token(const Plan& plan, int layer, int head) {
  const int c = 2 * threadIdx.x;
  float2 qkv[3];
  collect(qkv, layer,
          [&](int i) { return plan.mail.qkv + i * plan.model.width + head * kHead + c; });
  const auto [query, key, value] = qkv;
  const float score = lab::warp_sum(query.x * key.x + query.y * key.y) * kScoreScale;
  float* slots = slots_of_part(plan, head, kSplits);
  post(&slots[c], value.x, layer), post(&slots[c + 1], value.y, layer);
  if (c == 0) post(&slots[kHead], 1, layer), post(&slots[kHead + 1], score, layer);

  const Layer cache = plan.model.layer(layer);
  const size_t place = (size_t(head) * plan.model.context + plan.model.position) * kHead + c;
  *reinterpret_cast<unsigned*>(cache.keys + place) = lab::pack(key.x, key.y);
  *reinterpret_cast<unsigned*>(cache.values + place) = lab::pack(value.x, value.y);
}

// The block's highest score, rounded up: a warp finds the largest of whole numbers in one
// instruction.
template <int kMostWarps, Release kRelease>
__device__ int top_of_block(Crew<kMostWarps, kRelease>& crew, float score) {
  const int top = __reduce_max_sync(lab::kAllLanes, __float2int_ru(score));
  if (crew.lane == 0) crew.my_notes()[0] = float(top);
  crew.meet();
  const int other_warp = min(crew.lane, crew.plan.model.heads - 1);
  return __reduce_max_sync(lab::kAllLanes, int(crew.note_of(other_warp, 0)));
}

// Adds up all the teams' sums and weights, and posts them with the top.
template <int kMostWarps, Release kRelease>
__device__ void post_part(Crew<kMostWarps, kRelease>& crew, Eight sums, float total, float top,
                          float* slots, int layer) {
  add_and_halve<4>(sums, 16), add_and_halve<2>(sums, 8);
  total += __shfl_xor_sync(lab::kAllLanes, total, 16);
  total += __shfl_xor_sync(lab::kAllLanes, total, 8);
  reinterpret_cast<float2*>(crew.my_notes())[4 * crew.piece + crew.team] = {sums[0], sums[1]};
  if (crew.lane == 0) crew.my_notes()[kHead] = total;
  crew.meet();
#pragma unroll 1
  for (int i = threadIdx.x; i < kHead + 2; i += crew.threads) {
    const float sum = crew.sum_of_notes(min(i, kHead));
    post(&slots[i], i <= kHead ? sum : top, layer);
  }
}

// An online softmax, in which a team takes three positions of each batch.
template <int kMostWarps, Release kRelease>
__device__ void attend_to_cache(Crew<kMostWarps, kRelease>& crew, int layer, int head, int part) {
  constexpr int kEach = kMostStrips / 8;
  const Plan& plan = crew.plan;
  const Range seen = plan.positions[part];
  const float* my_query = plan.mail.qkv + head * kHead + 8 * crew.piece;
  crew.attends = true;
  Eight query, sums{};
  float top = -0x1p30f, total = 0;
  if (seen.first == seen.end) collect_two(my_query, layer);  // an empty part must not run ahead
#pragma unroll 1
  for (int first = seen.first; first < seen.end; first += plan.positions.batch) {
    const int pieces = min(plan.positions.batch, seen.end - first) * kHead / 8;
    const uint4* stage = crew.await_stage();
    uint4 keys[kEach] = {}, values[kEach] = {};
    for (int i = 0, p = threadIdx.x; i < kEach; ++i, p += crew.threads) {
      if (p < pieces) keys[i] = stage[p], values[i] = stage[Loader::kHalf + p];
    }
    crew.release_after_loads();
    if (first == seen.first) query = collect_eight(my_query, layer);

    float scores[kEach], most = top;
    for (int i = 0, p = threadIdx.x; i < kEach; ++i, p += crew.threads) {
      const float score = sum_of_lanes<8>(dot(lab::unpack(keys[i]), query)) * kScoreScale;
      scores[i] = p < pieces ? score : -INFINITY;
      most = fmaxf(most, scores[i]);
    }
    most = float(top_of_block(crew, most));
    crew.release_after_meeting();
    const float shrink = exp2f(top - most);
    top = most, total *= shrink;
    for (float& sum : sums.values) sum *= shrink;
    for (int i = 0; i < kEach; ++i) {
      const float weight = exp2f(scores[i] - top);
      const Eight value = lab::unpack(values[i]);
      for (int j = 0; j < 8; ++j) sums[j] += weight * value[j];
      total += weight;
    }
  }
  post_part(crew, sums, total, top, slots_of_part(plan, head, part), layer);
}

// A block with no cache to attend to has two steps to wait. Asking for every part all that time
// would slow the blocks that work on them. So it watches one query, and then naps for less than
// they need.
__device__ inline void sit_out_attention(const Plan& plan, int layer, int head) {
  collect_two(plan.mail.qkv + head * kHead, layer);
  __nanosleep(400);
}

// By one warp: a head's output, two columns to a lane.
__device__ inline float2 merge_parts(const Plan& plan, int layer, int head) {
  float2 got[2 * kParts];  // each part's two sums, and then each part's total and top
  collect(got, layer, [&](int i) {
    return slots_of_part(plan, head, i % kParts) + (i < kParts ? threadIdx.x % 32 * 2 : kHead);
  });
  float top = -INFINITY, total = 0;
  for (int part = 0; part < kParts; ++part) top = fmaxf(top, got[kParts + part].y);
  float2 sums{};
  for (int part = 0; part < kParts; ++part) {
    const float shrink = exp2f(got[kParts + part].y - top);
    sums.x += shrink * got[part].x, sums.y += shrink * got[part].y;
    total += shrink * got[kParts + part].x;
  }
  return {__fdividef(sums.x, total), __fdividef(sums.y, total)};
}
