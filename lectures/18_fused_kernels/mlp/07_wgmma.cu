// The same three products, by wgmma.
//
// It reads the weights from shared memory by itself, so they are split once, when the block starts,
// and never pass through a register again. The activations still never leave theirs.
// Still slow: three products in TF32 take as long as the memory does, and overlap with it only in
// part.
// lab: needs sm_90a
#include "warpgroups.cuh"

struct InTf32 {
  __device__ static float2 of_weights(float2, float2 rest) { return rest; }

  __device__ static void of_inputs(uint32_t (&small)[4], const Tile& x) {
    as_tf32(small, {rest(x.top), rest(x.bottom)});
  }

  template <class Sums>
  __device__ static void add(Sums& sums, const uint32_t (&a)[4], const uint32_t (&small)[4],
                             lab::Descriptor high, lab::Descriptor rests, bool accumulate) {
    wgmma_tf32(sums, small, high, accumulate);
    wgmma_tf32(sums, a, rests);
  }
};

void solve(const float* x, const float* w1, const float* w2, const float* w3, float* out,
           int batch) {
  launch_warpgroups<InTf32>(x, w1, w2, w3, out, batch);
}
