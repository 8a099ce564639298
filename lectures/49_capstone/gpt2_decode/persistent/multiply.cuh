// A block's rows of a matrix times a vector. One copy of this code serves all five kinds, which
// keeps a whole layer in the SM's instruction cache.
#pragma once

#include "attend.cuh"

// A layer norm of the vector of which each thread brings two values.
template <int kMostWarps, Release kRelease>
__device__ float2 normed(Crew<kMostWarps, kRelease>& crew, float2 x, float2 gain, float2 bias) {
  Eight sums{{x.x + x.y, x.x * x.x + x.y * x.y}};
  add_and_halve<1>(sums, 16);  // half of the warp goes on with each
  const float of_warp = sum_of_lanes<16>(sums[0]);
  if (crew.lane % 16 == 0) crew.my_notes()[crew.lane / 16] = of_warp;
  crew.meet();
  const float average = __fdividef(crew.sum_of_notes(crew.lane / 16), crew.plan.model.width);
  const float mean = __shfl_sync(lab::kAllLanes, average, 0);
  const float scale = norm_scale(mean, __shfl_sync(lab::kAllLanes, average, 16));
  return {(x.x - mean) * scale * gain.x + bias.x, (x.y - mean) * scale * gain.y + bias.y};
}

// Waits for the eight inputs that this lane's pieces are multiplied by.
template <int kMostWarps, Release kRelease>
__device__ Eight await_input(Crew<kMostWarps, kRelease>& crew, int layer, Kind kind,
                             __nv_bfloat162 gain, __nv_bfloat162 bias) {
  const float* in = crew.plan.products[int(kind)].in;
  if (kind == Kind::Down)  // team t has quarter t of every row
    return collect_eight(
        in + crew.team * crew.plan.model.width + kHead * crew.warp + 8 * crew.piece, layer);
  if (kind == Kind::Projection) {
    if (!crew.attends) sit_out_attention(crew.plan, layer, crew.warp);
    return spread(merge_parts(crew.plan, layer, crew.warp));
  }
  const int c = 2 * threadIdx.x, from_layer = kind == Kind::Up ? layer : layer - 1;
  const float2 x = from_layer < 0 ? float2{crew.shared.state[c], crew.shared.state[c + 1]}
                                  : collect_two(in + c, from_layer);
  return spread(normed(crew, x, __bfloat1622float2(gain), __bfloat1622float2(bias)));
}

template <int kMostWarps, Release kRelease>
__device__ void deliver(Crew<kMostWarps, kRelease>& crew, int layer, Kind kind, int row, float y) {
  const Plan& plan = crew.plan;
  float* out = plan.products[int(kind)].out;
  if (kind == Kind::Down && layer == plan.model.layers - 1) out = plan.mail.last_state;
  if (kind == Kind::Projection || kind == Kind::Down) y = crew.shared.state[row] += y;
  if (kind == Kind::Up) y = gelu(y);
  if (kind == Kind::Logits) {
    out[row] = y;
  } else {
    post(&out[row], y, layer);
  }
}

// What a lane needs of a batch of rows. Team t takes strips t, t + 4, t + 8...
struct Batch {
  static constexpr int kEach = kMostStrips / 4;
  uint4 weights[kEach];
  int row;  // that this thread will deliver, or -1
  bf16 bias;
};

template <int kMostWarps, Release kRelease>
__device__ Batch take_batch(Crew<kMostWarps, kRelease>& crew, Kind kind, int top, int rows,
                            const bf16* biases) {
  const int each = kind == Kind::Down ? 4 : 1, strips = rows * each;
  const bool delivers = threadIdx.x < strips && (each == 1 || crew.lane % 4 == 0);
  Batch batch{.row = delivers ? top + (each == 1 ? crew.lane : crew.lane / 4) : -1};
  if (delivers && kind != Kind::Logits) batch.bias = biases[batch.row];
  const uint4* mine =
      crew.await_stage() + crew.team * crew.threads / 4 + 8 * crew.warp + crew.piece;
  for (int i = 0; i < Batch::kEach; ++i) {
    if (4 * i + crew.team < strips) batch.weights[i] = mine[i * crew.threads];
  }
  crew.release_after_loads();
  return batch;
}

template <int kMostWarps, Release kRelease>
__device__ void finish_batch(Crew<kMostWarps, kRelease>& crew, int layer, Kind kind,
                             const Batch& batch, const Eight& x) {
  Eight sums{};
  for (int i = 0; i < Batch::kEach; ++i) sums[i] = dot(lab::unpack(batch.weights[i]), x);
  add_and_halve<4>(sums, 4), add_and_halve<2>(sums, 2), add_and_halve<1>(sums, 1);
  crew.my_notes()[4 * crew.piece + crew.team] = sums[0];
  crew.meet();
  crew.release_after_meeting();
  if (crew.warp > 0) return;
  float sum = crew.sum_of_notes(crew.lane);  // lane s has strip s
  if (kind == Kind::Down) sum = sum_of_lanes<4>(sum);
  if (batch.row >= 0) deliver(crew, layer, kind, batch.row, sum + float(batch.bias));
}

template <int kMostWarps, Release kRelease>
__device__ void multiply(Crew<kMostWarps, kRelease>& crew, int layer, Kind kind) {
  const Product& product = crew.plan.products[int(kind)];
  const Range rows = product.rows[blockIdx.x];
  if (rows.first == rows.end) return;
  const size_t offset = kind == Kind::Logits ? 0 : layer * crew.plan.model.vectors_apart;
  const auto gain = my_pair(product.norm.gain + offset), bias = my_pair(product.norm.bias + offset);
  const auto take = [&](int top) {
    return take_batch(crew, kind, top, min(product.rows.batch, rows.end - top),
                      product.linear.bias + offset);
  };
  // The first batch is in registers before its input comes, if there are registers for both.
  constexpr bool kEarly = kMostWarps <= kFewWarps;
  Batch batch;
  if (kEarly) batch = take(rows.first);
  const Eight x = await_input(crew, layer, kind, gain, bias);
#pragma unroll 1
  for (int top = rows.first; top < rows.end; top += product.rows.batch) {
    if (!kEarly || top > rows.first) batch = take(top);
    finish_batch(crew, layer, kind, batch, x);
  }
}
