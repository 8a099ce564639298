// The persistent kernel itself: its start, its two roles, and its launch.
#pragma once

#include <cooperative_groups.h>

#include "device/card.cuh"
#include "device/scratch.cuh"
#include "multiply.cuh"

// A layer's norms and biases lie together, and are too small to be worth a stage. By the whole
// grid.
__device__ void prefetch_vectors(const Model& model, int layer) {
  const int i = 64 * (threadIdx.x * gridDim.x + blockIdx.x);
  if (i < (layer < model.layers ? model.vectors_apart : 2 * model.width))
    prefetch_to_l2(model.first.attention_norm.gain + layer * model.vectors_apart + i);
}

// Nothing is loaded ahead of the first step, so its weights start on their way before all else.
__device__ void prefetch_first_step(const Plan& plan) {
  const Product& qkv = plan.products[int(Kind::Qkv)];
  const Range rows = qkv.rows[blockIdx.x];
  const int width = plan.model.width;
  for (int i = rows.first * width + 32 * threadIdx.x; i < rows.end * width; i += 32 * blockDim.x)
    prefetch_to_l2(qkv.linear.weights + i);
  prefetch_vectors(plan.model, 0);
}

// Marks every slot as being from the layer before the first that will write it.
__device__ void clear_mailboxes(const Plan& plan) {
  const auto grid = cooperative_groups::this_grid();
  for (float* slot = plan.mail.last_state + grid.thread_rank(); slot < plan.mail.end;
       slot += grid.size())
    post(slot, 0, slot < plan.mail.state ? plan.model.layers - 2 : -1);
  grid.sync();  // or the last token's mail would be believed
}

template <int kMostWarps, Release kRelease>
__device__ void compute(Crew<kMostWarps, kRelease> crew) {
  crew.plan.for_each_step(
      [&](int layer, int head, int part) {
        if (part < kSplits) return attend_to_cache(crew, layer, head, part);
        if (crew.warp == 0) attend_to_new_token(crew.plan, layer, head);
      },
      [&](int layer, Kind kind) {
        if (kind == Kind::Projection) prefetch_vectors(crew.plan.model, layer + 1);
        multiply(crew, layer, kind);
      });
}

__device__ void load(Loader loader) {
  loader.plan.for_each_step(
      [&](int layer, int head, int part) { loader.load_cache(layer, head, part); },
      [&](int layer, Kind kind) { loader.load_weights(layer, kind); });
}

// A warp for each head, and one more for the loader.
template <int kMostWarps, Release kRelease>
__global__ void __launch_bounds__(32 * (kMostWarps + 1), 1)
    decode(const __grid_constant__ Plan plan) {
  auto& shared = lab::shared_storage<Shared<kMostWarps>>();
  const Model& model = plan.model;
  const bool computes = threadIdx.x < 32 * model.heads;
  __nv_bfloat162 token{}, position{};
  if (computes) token = my_pair(model.token_row), position = my_pair(model.position_row);
  prefetch_first_step(plan);
  for (int i = threadIdx.x; i < sizeof(shared.notes) / sizeof(float); i += blockDim.x)
    reinterpret_cast<float*>(shared.notes)[i] = 0;
  shared.ring.init(kRelease == Release::AfterLoads ? 32 * model.heads : 1);
  clear_mailboxes(plan);

  if (computes) {
    shared.state[2 * threadIdx.x] = float(token.x) + float(position.x);
    shared.state[2 * threadIdx.x + 1] = float(token.y) + float(position.y);
    compute<kMostWarps, kRelease>({plan, shared});
  } else if (threadIdx.x % 32 == 0) {
    load({plan, shared.ring});
  }
}

// Blocks wait for each other, so all must be running. A cooperative launch makes sure, or fails.
template <int kMostWarps, Release kRelease>
void launch(Plan plan, int blocks) {
  constexpr int kBytes = sizeof(Shared<kMostWarps>);
  const auto* kernel = reinterpret_cast<const void*>(decode<kMostWarps, kRelease>);
  void* arguments[] = {&plan};
  lab::check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
  lab::check(
      cudaLaunchCooperativeKernel(kernel, blocks, 32 * (plan.model.heads + 1), arguments, kBytes));
}

template <Release kRelease>
void decode_token(const Model& model, float* logits) {
  static lab::Scratch<float> scratch;
  const int blocks = lab::multiprocessors();
  const Plan plan(model, scratch.reserve(Mailboxes::floats(model.heads)), logits, blocks);
  model.heads <= kFewWarps ? launch<kFewWarps, kRelease>(plan, blocks)
                           : launch<kMostHeads, kRelease>(plan, blocks);
}
