// What the programs for Hopper share. The instructions under test are spelled out where they are.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#define EXPECT(condition) \
  ((condition) ? void() : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

template <class T>
T* managed(size_t count, int step = 0) {
  T* pointer = nullptr;
  cudaMallocManaged(&pointer, count * sizeof(T));
  for (size_t i = 0; i < count; ++i) pointer[i] = T(i * step);
  return pointer;
}

__device__ inline unsigned shared(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ inline void proxy_fence() { asm volatile("fence.proxy.async;" ::: "memory"); }

__device__ inline void init(uint64_t& barrier, int count) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared(&barrier)), "r"(count) : "memory");
}

__device__ inline void invalidate(uint64_t& barrier) {
  asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(shared(&barrier)) : "memory");
}

// By the whole block.
__device__ inline void set_up(uint64_t& barrier, int count) {
  if (threadIdx.x == 0) init(barrier, count);
  __syncthreads();
}

__device__ inline void arrive(uint64_t& barrier) {
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared(&barrier)) : "memory");
}

__device__ inline void expect(uint64_t& barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared(&barrier)),
               "r"(bytes)
               : "memory");
}

__device__ inline void wait(uint64_t& barrier, int parity) {
  asm volatile(
      "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" ::
          "r"(shared(&barrier)),
      "r"(parity)
      : "memory");
}

__device__ inline void arrive_relaxed(uint64_t& barrier) {
  asm volatile("mbarrier.arrive.relaxed.cta.shared.b64 _, [%0];" ::"r"(shared(&barrier))
               : "memory");
}

__device__ inline void wait_relaxed(uint64_t& barrier, int parity) {
  asm volatile(
      "{ .reg .pred p; again: mbarrier.try_wait.parity.relaxed.cta.shared.b64 p, [%0], %1;"
      "  @!p bra again; }" ::"r"(shared(&barrier)),
      "r"(parity)
      : "memory");
}

__device__ inline void arrive_relaxed_in(unsigned rank, uint64_t& barrier) {
  asm volatile(
      "{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;"
      "  mbarrier.arrive.relaxed.cluster.shared::cluster.b64 _, [remote]; }" ::"r"(
          shared(&barrier)),
      "r"(rank)
      : "memory");
}

__device__ inline void sync_cluster_relaxed() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

__device__ inline void set_up_fence() {
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

__device__ inline void release_shared() {
  asm volatile("fence.release.sync_restrict::shared::cta.cluster;" ::: "memory");
}

__device__ inline void acquire_shared() {
  asm volatile("fence.acquire.sync_restrict::shared::cluster.cluster;" ::: "memory");
}

__device__ inline void load(void* to, const void* from, int bytes, uint64_t& barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
          "r"(shared(to)),
      "l"(from), "r"(bytes), "r"(shared(&barrier))
      : "memory");
}

// By one thread, once: `from[0]`, by way of a bulk copy.
__device__ inline int fetch_first(const int* from) {
  __shared__ alignas(16) int piece[4];
  __shared__ uint64_t landed;
  init(landed, 1);
  expect(landed, sizeof piece), load(piece, from, sizeof piece, landed);
  wait(landed, 0);
  return piece[0];
}

__device__ inline void store(void* to, const void* from, int bytes) {
  asm volatile(
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group;" ::
          "l"(to),
      "r"(shared(from)), "r"(bytes)
      : "memory");
}

__device__ inline void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}

// Starts d += A B, where A is a tile of 64 x 16 halves with no swizzle, and B its first eight rows.
constexpr int kTileWords = 64 * 16 / 2;
__device__ inline uint64_t descriptor_of(const void* tile) {
  return (shared(tile) & 0x3ffff) >> 4 | 8 << 16 | uint64_t{16} << 32;
}
__device__ inline void start_product(float (&d)[4], const void* tile) {
  const uint64_t descriptor = descriptor_of(tile);
  asm volatile(
      "wgmma.fence.sync.aligned;"
      "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "l"(descriptor)
      : "memory");
}

// The same with A in registers: as a statement, by reference and by value.
#define START_PRODUCT(d, a, tile)                                                                 \
  asm volatile(                                                                                   \
      "wgmma.fence.sync.aligned;"                                                                 \
      "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, {%4, %5, %6, %7}, %8," \
      "  1, 1, 1, 0;"                                                                             \
      : "+f"((d)[0]), "+f"((d)[1]), "+f"((d)[2]), "+f"((d)[3])                                    \
      : "r"((a).x), "r"((a).y), "r"((a).z), "r"((a).w), "l"(descriptor_of(tile))                  \
      : "memory")
__device__ inline void start_product(float (&d)[4], const uint4& a, const void* tile) {
  START_PRODUCT(d, a, tile);
}
__device__ inline void start_product_of_copy(float (&d)[4], uint4 a, const void* tile) {
  START_PRODUCT(d, a, tile);
}

// Eight halves that are each 2 to the power of `turn`.
__device__ inline uint4 fragment(int turn) {
  const unsigned pair = (15 + turn) * 0x04000400;
  return {pair, pair, pair, pair};
}

__device__ inline void commit_products() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int kLeft = 0>
__device__ void wait_for_products(float (&d)[4]) {
  asm volatile("wgmma.wait_group.sync.aligned %4;"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "n"(kLeft)
               : "memory");
}

// By the whole block: every half in the tile becomes 1.
__device__ inline void fill_with_ones(uint32_t* tile) {
  for (int i = threadIdx.x; i < kTileWords; i += blockDim.x) tile[i] = 0x3c003c00;
  proxy_fence();
  __syncthreads();
}
