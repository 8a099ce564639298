// A warp's 16 rows of output leave by TMA, so that the warp need not wait for them to go.
#pragma once

#include "wgmma_tiles.cuh"

// Rows below 0 come in whole warps, and TMA drops those past the end.
template <int kD>
__device__ void send_rows(const float (&out)[kD / 8][4], const float (&shares)[2],
                          Tile<16, kD>& outbox, const CUtensorMap& map, int head, int first_query) {
  int lane = threadIdx.x % 32;
  if (lane == 0) lab::wait_for_stores<0>();
  __syncwarp();  // the last rows have left the outbox
#pragma unroll
  for (int c = 0; c < kD; c += 16) {
    uint32_t pairs[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const float* pair = &out[c / 8 + i / 2][i % 2 * 2];
      pairs[i] = lab::pack_bf16(pair[0] * shares[i % 2], pair[1] * shares[i % 2]);
    }
    bf16* box = &outbox.boxes[c / lab::kBoxColumns * outbox.kBox];
    lab::store_matrices(&box[lab::swizzled(lane % 16, c % lab::kBoxColumns + lane / 16 * 8)],
                        pairs);
  }
  lab::publish_shared_stores();
  __syncwarp();  // every lane has written its part
  if (lane == 0 && first_query >= 0) {
    for (int box = 0; box < outbox.kBoxes; ++box)
      lab::store_box(map, head, first_query, box * lab::kBoxColumns,
                     &outbox.boxes[box * outbox.kBox]);
    lab::commit_stores();
  }
  __syncwarp();  // or ptxas takes the lanes to have parted, and gives up its uniform registers
}
