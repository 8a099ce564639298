// The one thread of a block that fetches weights, keys and values. None of those depends on this
// token, so it runs ahead of the others for as long as the ring has room.
#pragma once

#include "device/bulk.cuh"
#include "device/hopper/ring.cuh"
#include "plan.cuh"

constexpr int kStages = 5;

// A ring whose stages arrive in two halves. `full` is for the upper.
struct Stages : lab::Ring<Stage, kStages> {
  __device__ void init(int releases) {
    if (threadIdx.x < kStages) half_full[threadIdx.x].init(1);
    Ring::init(releases);
  }
  __device__ const Stage& await(lab::Cursor<kStages> at) {
    half_full[at.slot].wait(at.parity);
    return Ring::await(at);
  }
  lab::Mbarrier half_full[kStages];
};

struct Loader {
  static constexpr int kHalf = Stage::kPieces / 2;
  struct Run {
    const bf16* first;
    int pieces;
  };

  __device__ void load_cache(int layer, int head, int part) {
    const Layer cache = plan.model.layer(layer);
    const Range seen = plan.positions[part];  // which is empty for the last part
    for (int first = seen.first; first < seen.end; first += plan.positions.batch) {
      const size_t start = (size_t(head) * plan.model.context + first) * kHead;
      const int pieces = min(plan.positions.batch, seen.end - first) * kHead / 8;
      fill({cache.keys + start, pieces}, {cache.values + start, pieces}, true);
    }
  }

  __device__ void load_weights(int layer, Kind kind) {
    const Product& product = plan.products[int(kind)];
    const Range rows = product.rows[blockIdx.x];
    const size_t offset = kind == Kind::Logits ? 0 : layer * plan.model.matrices_apart;
    for (int top = rows.first; top < rows.end; top += product.rows.batch) {
      const bf16* first = product.linear.weights + offset + size_t(top) * product.linear.inputs;
      const int pieces = min(product.rows.batch, rows.end - top) * product.linear.inputs / 8;
      const int lower = min(pieces, kHalf);
      fill({first, lower}, {first + 8 * lower, pieces - lower}, kind != Kind::Logits);
    }
  }

  // Mail queues behind whatever else has been asked of the memory. So until the logits, after which
  // there is none, ask `gently`: for half a stage at a time.
  __device__ void fill(Run lower, Run upper, bool gently) {
    ring.await_free(at);
    lab::publish_shared_stores();  // the proxy fence: loads from that stage may still be under way
    fetch(ring.stages[at.slot].pieces, lower, ring.half_full[at.slot], gently);
    fetch(ring.stages[at.slot].pieces + kHalf, upper, ring.full[at.slot], gently);
    at.advance();
  }

  __device__ void fetch(uint4* to, Run run, lab::Mbarrier& landed, bool waits) const {
    const int bytes = run.pieces * sizeof(uint4);
    landed.arrive_expecting(bytes);
    if (bytes > 0) lab::load_bytes(to, run.first, bytes, landed);
    if (waits) landed.wait(at.parity);
  }

  const Plan& plan;
  Stages& ring;
  lab::Cursor<kStages> at = {};
};
