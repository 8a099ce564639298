// A step back: the same kernel with too few registers.
//
// Asking for 8 resident blocks of 128 threads leaves each thread 64 registers, which its tiles do
// not fit. The compiler spills the rest to "local" memory, which is global memory behind the
// caches. Nothing in the source shows it; `nvcc -Xptxas -v` does.
#include "../register_tiles.cuh"

template <int kD>
__global__ void __launch_bounds__(128, 8) attend_cramped(Attention<float> all) {
  int tiles = tiles_in(all.queries, 64), first_query = 64 * (tiles - 1 - blockIdx.x % tiles);
  RegisterTiles<kD>().attend(all.head(blockIdx.x / tiles), first_query, kD, kD);
}

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int batch,
           int heads, int queries, int keys, int d, int causal) {
  Attention<float> all{q, k, v, out, lse, batch * heads, queries, keys, d, causal != 0};
  unsigned blocks = all.heads * tiles_in(queries, 64);
  with_head_size(
      d, [&](auto size) { launch_tiles<RegisterTiles<size>>(attend_cramped<size>, blocks, all); });
}
