// Give each thread a tile of scores and a tile of output, in registers.
//
// A value loaded from shared memory now feeds four multiplications, and the maximum is exchanged
// once for a tile of keys, not once for each key. The work is in register_tiles.cuh.
// Still slow: the multiplications run on the ordinary fp32 units.
#include "../register_tiles.cuh"

constexpr int kQueries = 64;

template <int kD>
__global__ void attend(Attention<float> all) {
  int tiles = tiles_in(all.queries, kQueries);
  int tile = tiles - 1 - blockIdx.x % tiles;  // late queries see the most keys, so they start first
  RegisterTiles<kD, kQueries>().attend(all.head(blockIdx.x / tiles), tile * kQueries, kD, kD);
}

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int batch,
           int heads, int queries, int keys, int d, int causal) {
  Attention<float> all{q, k, v, out, lse, batch * heads, queries, keys, d, causal != 0};
  with_head_size(d, [&](auto size) {
    launch_tiles<RegisterTiles<size>>(attend<size>, all.heads * tiles_in(queries, kQueries), all);
  });
}
