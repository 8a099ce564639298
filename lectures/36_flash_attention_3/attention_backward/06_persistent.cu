// Keep one block on each SM, and deal it tiles of keys in pairs: a head's first with its last.
//
// The rings run on from one tile into the next, so its operands arrive while dK and dV are stored.
// Under the causal mask an early tile has many queries and a late one few, but all pairs are equal.
// The sums of dQ are kept between calls, so two calls must not overlap in different streams.
// Each gradient is stored after its input's last use, so dq, dk and dv may be q, k and v.
// lab: needs sm_90a
#include "device/hopper/pipeline.cuh"
#include "three_roles.cuh"

struct PairsOfTiles {
  __host__ __device__ static int in_head(const Backward& a) { return tiles_in(a.keys, 2 * kKeys); }

  template <class Act>
  __device__ static void for_each(const Backward& a, Act act) {
    for (int pair = blockIdx.x; pair < a.heads * in_head(a); pair += gridDim.x) {
      const int early = pair % in_head(a), late = tiles_in(a.keys, kKeys) - 1 - early;
      // One tile, if it is the middle of an odd number.
#pragma unroll 1
      for (int tile = early; tile <= late; tile += max(1, late - early))
        act(Work(a, pair / in_head(a), tile));
    }
  }
};

void solve(const bf16* q, const bf16* k, const bf16* v, const bf16* out, const float* lse,
           const bf16* d_out, bf16* dq, bf16* dk, bf16* dv, int batch, int heads, int queries,
           int keys, int d, int causal) {
  Backward a{q, k, v, out, lse, d_out, dq, dk, dv, batch * heads, queries, keys, d, causal != 0};
  launch_three_roles<PairsOfTiles>(persistent_blocks(a.heads * PairsOfTiles::in_head(a)), a);
}
