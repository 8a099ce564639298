// What the Hopper rungs share: buffers that TMA fills, and attention's two products by wgmma.
#pragma once

#include "device/hopper.cuh"
#include "running_rows.cuh"
#include "tile_order.cuh"

constexpr int kKeys = 128;
constexpr int kStages = 2;

// Warpgroups that compute, with 64 queries each. Small heads leave registers for a third.
template <int kD>
constexpr int kGroups = kD == 64 ? 3 : 2;

// A ring of kSlots tiles. Both sides count the tiles that have passed; tile n uses slot n % kSlots.
// A head of 96 takes two boxes of 64 columns, and TMA fills the overhang with zeros.
template <int kRows, int kD, int kSlots>
struct Ring {
  static constexpr int kBoxes = tiles_in(kD, lab::kBoxColumns), kBox = kRows * lab::kBoxColumns;
  alignas(1024) bf16 tiles[kSlots][kBoxes * kBox];
  lab::Mbarrier full[kSlots], empty[kSlots];

  __device__ void init() {
    for (int slot = 0; slot < kSlots; ++slot) {
      full[slot].init(1);
      empty[slot].init(4 * kGroups<kD>);
    }
  }

  // For the one thread that loads.
  __device__ void wait_for_room(unsigned n) { empty[n % kSlots].wait((n / kSlots + 1) % 2); }
  __device__ void load(unsigned n, const CUtensorMap& map, int head, int row) {
    wait_for_room(n);
    full[n % kSlots].arrive_expecting(sizeof tiles[0]);
    for (int box = 0; box < kBoxes; ++box)
      lab::load_box(&tiles[n % kSlots][box * kBox], map, head, row, box * lab::kBoxColumns,
                    full[n % kSlots]);
  }

  // For every warp that computes.
  __device__ const bf16* wait(unsigned n) {
    full[n % kSlots].wait(n / kSlots % 2);
    return tiles[n % kSlots];
  }
  __device__ void release(unsigned n) {
    __syncwarp();
    if (threadIdx.x % 32 == 0) empty[n % kSlots].arrive();
  }
};

struct Maps {
  CUtensorMap q, k, v;
};

template <int kD>
struct HopperShared {
  static constexpr int kQueries = 64 * kGroups<kD>;
  Ring<kQueries, kD, 1> q;
  Ring<kKeys, kD, kStages> k, v;
  alignas(16) bf16 staging[kQueries][kD + 8];
  Work work;  // how a persistent block's producer tells the others what it has loaded

  // By the whole block, first of all.
  __device__ static HopperShared& set_up() {
    auto& shared = lab::shared_storage<HopperShared>();
    if (threadIdx.x == 0) {
      shared.q.init(), shared.k.init(), shared.v.init();
      lab::publish_mbarriers();
    }
    __syncthreads();  // nobody waits on a barrier that is not set up
    return shared;
  }

  // The keys and values of one tile, which is the nth to pass through their rings.
  __device__ void load_keys(unsigned n, const Maps& maps, int head, int tile) {
    k.load(n, maps.k, head, tile * kKeys);
    v.load(n, maps.v, head, tile * kKeys);
  }
};

// One warpgroup's 64 queries. The start_ functions return while the tensor cores are still at work.
template <int kD>
struct Consumer {
  using Shared = HopperShared<kD>;
  static constexpr int kColumns = tiles_in(kD, lab::kBoxColumns) * lab::kBoxColumns;
  Shared& shared;
  int group;  // counting only those that compute
  Work work;
  RunningRows<kD, kColumns> rows = {};
  float scores[kKeys / 8][4];
  uint32_t weights[kKeys / 16][4];

  __device__ Consumer(Shared& shared, int group, Work work)
      : shared(shared), group(group), work(work) {}

  __device__ int warp_row() const { return 64 * group + threadIdx.x / 32 % 4 * 16; }

  __device__ void start_scores(const bf16* k_tile) {
    lab::Descriptor q = lab::k_major(shared.q.tiles[0] + 64 * group * lab::kBoxColumns);
    lab::Descriptor k = lab::k_major(k_tile);
    lab::wgmma_begin();
#pragma unroll
    for (int c = 0; c < kD; c += 16) {
      lab::wgmma(scores, q + (c / 64 * shared.q.kBox + c % 64),
                 k + (c / 64 * shared.k.kBox + c % 64), c > 0);
    }
    lab::wgmma_commit();
  }

  __device__ void weigh(const Attention<bf16>& all, int tile) {
    if ((tile + 1) * kKeys > all.keys_seen_by(work.first_query + 64 * group))
      mask(scores, all, work.first_query + warp_row(), tile * kKeys);
    rows.weigh(scores);
  }

  // Needs the last start_values() to have finished, since it changes the registers of both.
  __device__ void ready_weights() {
    rows.rescale();
    to_operand(scores, weights);
  }

  // The weights come from registers, and wgmma reads v transposed.
  __device__ void start_values(const bf16* v_tile) {
    lab::Descriptor v = lab::mn_major(v_tile, kKeys);
    lab::wgmma_begin(rows.out, weights);
#pragma unroll
    for (int step = 0; step < kKeys / 16; ++step)
      lab::wgmma<true>(rows.out, weights[step], v + step * 16 * lab::kBoxColumns);
    lab::wgmma_commit();
  }

  // One tile of keys, one step after another.
  __device__ void take_in_order(const Attention<bf16>& all, int tile) {
    start_scores(shared.k.wait(tile));
    lab::wgmma_wait<0>(scores);
    shared.k.release(tile);
    weigh(all, tile);
    ready_weights();
    start_values(shared.v.wait(tile));
    lab::wgmma_wait<0>(rows.out);
    shared.v.release(tile);
  }

  __device__ void store(const Attention<bf16>& all) {
    rows.store(all.head(work.head), work.first_query + warp_row(), &shared.staging[warp_row()]);
  }
};

// With a producer, the block has one more warpgroup, which gives up most of its registers.
template <int kD>
constexpr int kSpecialisedThreads = (kGroups<kD> + 1) * lab::kWarpgroup;
template <int kD>
constexpr int kProducerRegisters = kGroups<kD> == 2 ? 40 : 32;
template <int kD>
constexpr int kConsumerRegisters = kGroups<kD> == 2 ? 232 : 160;

template <int kD>
void launch_hopper(void (*kernel)(Maps, Attention<bf16>), int threads, const Attention<bf16>& all,
                   int most_blocks = INT32_MAX) {
  using Shared = HopperShared<kD>;
  Maps maps{lab::matrices_map(all.q, all.heads, all.queries, kD, Shared::kQueries),
            lab::matrices_map(all.k, all.heads, all.keys, kD, kKeys),
            lab::matrices_map(all.v, all.heads, all.keys, kD, kKeys)};
  int blocks = min(most_blocks, all.heads * tiles_in(all.queries, Shared::kQueries));
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared));
  kernel<<<blocks, threads, sizeof(Shared)>>>(maps, all);
}
