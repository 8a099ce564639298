// A small term needs few bits: do both corrections in one bf16 product.
//
// They are a thousandth of the whole, so rounding their factors to 8 bits costs little. bf16 has a
// float's range, and a step of it is 16 terms, in the time that TF32 takes for 8.
// lab: needs sm_90a
#include "warpgroups.cuh"

// Terms 0 to 7 are rest(x) times w, and terms 8 to 15 are x times rest(w).
struct InBf16 {
  __device__ static uint32_t pack(float2 two) { return lab::pack_bf16(two.x, two.y); }

  __device__ static float2 of_weights(float2 high, float2 rest) {
    return {__uint_as_float(pack(high)), __uint_as_float(pack(rest))};
  }

  __device__ static void of_inputs(uint32_t (&small)[4], const Tile& x) {
    small[0] = pack(rest(x.top)), small[1] = pack(rest(x.bottom));
    small[2] = pack(x.top), small[3] = pack(x.bottom);
  }

  template <class Sums>
  __device__ static void add(Sums& sums, const uint32_t (&)[4], const uint32_t (&small)[4],
                             lab::Descriptor, lab::Descriptor both, bool accumulate) {
    wgmma_bf16(sums, small, both, accumulate);
  }
};

void solve(const float* x, const float* w1, const float* w2, const float* w3, float* out,
           int batch) {
  launch_warpgroups<InBf16>(x, w1, w2, w3, out, batch);
}
