// How the blocks of a cluster tell each other their summaries: each sends its own to all.
#pragma once

#include "device/barriers.cuh"
#include "slice.cuh"

constexpr int kMostBlocks = 16;  // in a cluster; more than 8 takes a permission

// It lies in shared memory. All of a block's threads make both calls.
class Exchange {
 public:
  // As early as can be, so that nobody has to wait for it.
  __device__ void open(int blocks) {
    if (threadIdx.x == 0) {
      landed_.init(1);
      landed_.arrive_expecting(blocks * sizeof(Summary));
      lab::publish_mbarriers();
    }
    asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
  }

  // The whole row's summary, from this block's.
  __device__ Summary merge(Summary mine, int blocks) {
    asm volatile("barrier.cluster.wait;" ::: "memory");  // every block has opened
    if (threadIdx.x < blocks) send(mine, threadIdx.x);
    landed_.wait(0);
    const int lane = threadIdx.x % 32;
    const Summary other = lane < blocks ? of_block_[lane] : Summary{mine.top, 0};
    const float top = across_warp<Max>(other.top);
    return {top, across_warp<Sum>(other.total * __expf(other.top - top))};
  }

 private:
  // mapa finds an address in another block. st.async stores there, and counts the bytes on that
  // block's barrier.
  __device__ void send(Summary mine, int block) {
    asm volatile(
        "{ .reg .b32 slot, landed;"
        "  mapa.shared::cluster.u32 slot, %0, %2; mapa.shared::cluster.u32 landed, %1, %2;"
        "  st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.f32 [slot], {%3, %4}, [landed];"
        "}" ::"r"(lab::shared_address(&of_block_[lab::cluster_rank()])),
        "r"(landed_.address()), "r"(block), "f"(mine.top), "f"(mine.total)
        : "memory");
  }

  Summary of_block_[kMostBlocks];
  lab::Mbarrier landed_;
};
