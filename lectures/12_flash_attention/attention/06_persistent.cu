// Keep one block on each SM, and let it take tile after tile of queries.
//
// The producer loads the next tile's operands while the consumers finish and store this one. Causal
// tiles are unequal, so blocks draw them from a counter instead of dealing them out in advance.
// There is one counter, so two calls must not overlap in different streams.
// lab: needs sm_90a
#include "../overlap.cuh"

__device__ unsigned tiles_finished = 0;

template <int kD>
__device__ void produce(HopperShared<kD>& shared, const Maps& maps, const Attention<bf16>& all) {
  unsigned count = all.heads * tiles_in(all.queries, shared.kQueries), round = 0, passed = 0;
  for (unsigned index = blockIdx.x; index < count; ++round) {
    Work work = work_at<64 * kGroups<kD>, kKeys>(all, index);
    shared.k.load(passed, maps.k, work.head, 0);  // its buffer comes free before q's does
    shared.q.wait_for_room(round);
    shared.work = work;  // q's barriers guard this too
    shared.q.load(round, maps.q, work.head, work.first_query);
    shared.v.load(passed++, maps.v, work.head, 0);
    for (int tile = 1; tile < work.key_tiles; ++tile)
      shared.load_keys(passed++, maps, work.head, tile);
    index = gridDim.x + atomicInc(&tiles_finished, count - 1);  // wraps to 0 for the next call
  }
  shared.q.wait_for_room(round);
  shared.work.key_tiles = 0;  // there is no more
  shared.q.full[0].arrive();
}

template <int kD>
__device__ void consume(HopperShared<kD>& shared, int group, const Attention<bf16>& all) {
  Turns<kD> turns(group);
  for (unsigned round = 0, passed = 0;; ++round) {
    shared.q.wait(round);
    // Only the lane that will release q reads this. The shuffles also tell the compiler that all
    // lanes agree, which keeps the loop on the warp's uniform registers.
    Work work = {};
    if (threadIdx.x % 32 == 0) work = shared.work;
    work.head = __shfl_sync(0xffffffff, work.head, 0);
    work.first_query = __shfl_sync(0xffffffff, work.first_query, 0);
    work.key_tiles = __shfl_sync(0xffffffff, work.key_tiles, 0);
    if (work.key_tiles == 0) return;
    Consumer<kD> me(shared, group, work);
    attend_overlapped(me, turns, all, round, passed);
    passed += work.key_tiles;
  }
}

template <int kD>
__global__ void __launch_bounds__(kSpecialisedThreads<kD>, 1)
    attend(const __grid_constant__ Maps maps, Attention<bf16> all) {
  auto& shared = HopperShared<kD>::set_up();
  if (int group = lab::warpgroup_index(); group == 0) {
    lab::shrink_registers<kProducerRegisters<kD>>();
    if (threadIdx.x == 0) produce(shared, maps, all);
  } else {
    lab::grow_registers<kConsumerRegisters<kD>>();
    consume(shared, group - 1, all);
  }
}

void solve(const bf16* q, const bf16* k, const bf16* v, bf16* out, float* lse, int batch, int heads,
           int queries, int keys, int d, int causal) {
  Attention<bf16> all{q, k, v, out, lse, batch * heads, queries, keys, d, causal != 0};
  int device = 0, multiprocessors = 0;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  with_head_size(d, [&](auto size) {
    launch_hopper<size>(attend<size>, kSpecialisedThreads<size>, all, multiprocessors);
  });
}
