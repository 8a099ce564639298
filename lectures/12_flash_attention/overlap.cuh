// A consumer's loop, arranged so that the tensor cores have work while it does the softmax.
#pragma once

#include "wgmma_tiles.cuh"

// The warpgroups issue their products in turn, so that one is in its softmax while another's
// products run. Each waits at a named barrier of its own, at which the one before it arrives.
template <int kD>
struct Turns {
  int group;

  __device__ explicit Turns(int group) : group(group) {
    if (group == kGroups<kD> - 1) pass();
  }
  __device__ ~Turns() {
    if (group == 0) wait();  // takes the last turn that was passed, so no barrier is left half met
  }
  __device__ void wait() const { lab::sync_named(1 + group, 2 * lab::kWarpgroup); }
  __device__ void pass() const {
    lab::arrive_named(group == kGroups<kD> - 1 ? 1 : group + 2, 2 * lab::kWarpgroup);
  }
};

// Within a warpgroup, the softmax of one tile runs beside the second product of the tile before.
// q has arrived as its ring's tile `q_number`, and `passed` tiles of keys came before this work's.
template <int kD>
__device__ void attend_overlapped(Consumer<kD>& me, const Turns<kD>& turns,
                                  const Attention<bf16>& all, unsigned q_number, unsigned passed) {
  auto& shared = me.shared;
  me.start_scores(shared.k.wait(passed));
  lab::wgmma_wait<0>(me.scores);
  shared.k.release(passed);
  me.weigh(all, 0);
  to_operand(me.scores, me.weights);

  if (me.work.key_tiles > 1) shared.k.wait(passed + 1);
  for (int tile = 1; tile < me.work.key_tiles; ++tile, ++passed) {
    turns.wait();
    me.start_scores(shared.k.tiles[(passed + 1) % kStages]);
    me.start_values(shared.v.wait(passed));
    turns.pass();

    lab::wgmma_wait<1>(me.scores);  // the older of the two
    shared.k.release(passed + 1);
    me.weigh(all, tile);

    // ptxas would lift the wait for the values above the softmax, and so undo the overlap. It moves
    // nothing across a loop, so this is the place to wait for the next keys.
    lab::pin_registers(me.scores);
    if (tile + 1 < me.work.key_tiles) shared.k.wait(passed + 2);
    lab::wgmma_wait<0>(me.rows.out, me.scores);
    shared.v.release(passed);
    me.ready_weights();
  }

  shared.q.release(q_number);
  me.start_values(shared.v.wait(passed));
  lab::wgmma_wait<0>(me.rows.out);
  shared.v.release(passed);
  me.store(all);
}
