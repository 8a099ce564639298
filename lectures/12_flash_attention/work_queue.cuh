// How a persistent block's producer draws its work, and tells the consumers what it has drawn.
//
// Causal tiles are unequal, so blocks draw them from a counter instead of dealing them out in
// advance. There is one counter, so two calls must not overlap in different streams.
#pragma once

#include "wgmma_tiles.cuh"

__device__ unsigned tiles_finished = 0;

template <int kD>
__device__ void produce(HopperShared<kD>& shared, const Maps& maps, const Attention<bf16>& all) {
  unsigned count = all.heads * tiles_in(all.queries, shared.kQueries);
  lab::Cursor<1> query;
  KeyCursor at;
  for (unsigned index = blockIdx.x; index < count; query.advance()) {
    Work work = work_at<64 * kGroups<kD>, kKeys>(all, index);
    load_tile(shared.k, at, maps.k, work.head, 0);  // its stage comes free before q's does
    shared.q.await_free(query);
    shared.work = work;  // q's barriers guard this too
    load_tile(shared.q, query, maps.q, work.head, work.first_query);
    load_tile(shared.v, at, maps.v, work.head, 0);
    at.advance();
    for (int tile = 1; tile < work.key_tiles; ++tile) shared.load_keys(at, maps, work.head, tile);
    index = gridDim.x + atomicInc(&tiles_finished, count - 1);  // wraps to 0 for the next call
  }
  shared.q.await_free(query);
  shared.work.key_tiles = 0;  // there is no more
  shared.q.full[0].arrive();
}

// Only the lane that will release the queries reads their work. The shuffles also tell the compiler
// that all lanes agree, which keeps the loop on the warp's uniform registers.
__device__ inline Work read_work(const Work& posted) {
  Work work = threadIdx.x % 32 == 0 ? posted : Work{};
  return {__shfl_sync(0xffffffff, work.head, 0), __shfl_sync(0xffffffff, work.first_query, 0),
          __shfl_sync(0xffffffff, work.key_tiles, 0)};
}

// Waits for the next queries. False if there are none.
template <int kD>
__device__ bool await_work(HopperShared<kD>& shared, lab::Cursor<1> query, Work& work) {
  shared.q.await(query);
  work = read_work(shared.work);
  return work.key_tiles != 0;
}
