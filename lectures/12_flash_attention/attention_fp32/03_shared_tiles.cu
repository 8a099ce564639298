// Let a block's queries share tiles of k and v.
//
// Sixteen warps, a query each, walk through the keys together, so each tile is fetched from global
// memory once for all of them. This is FlashAttention's outline.
// Still slow: each multiplication needs a load from shared memory, and each score five shuffles.
#include "../attention.cuh"
#include "../warp_per_query.cuh"

constexpr int kQueries = 16, kKeys = 32, kThreads = 32 * kQueries;

template <int kD>
__global__ void attend(Attention<float> all) {
  __shared__ float k_tile[kKeys * kD], v_tile[kKeys * kD];
  int tiles = tiles_in(all.queries, kQueries);
  Attention<float> a = all.head(blockIdx.x / tiles);
  int first_query = blockIdx.x % tiles * kQueries, query = first_query + threadIdx.x / 32;
  bool exists = query < a.queries;  // a spare warp still helps to load
  RunningQuery<kD> mine(a.q + size_t(exists ? query : 0) * kD);

  int seen = exists ? a.keys_seen_by(query) : 0;
  int seen_by_any = a.keys_seen_by(first_query + kQueries - 1);
  for (int first = 0; first < seen_by_any; first += kKeys) {
    for (int i = threadIdx.x; i < min(kKeys, seen_by_any - first) * kD; i += kThreads) {
      k_tile[i] = a.k[size_t(first) * kD + i];
      v_tile[i] = a.v[size_t(first) * kD + i];
    }
    __syncthreads();  // each warp reads what the others loaded
    for (int j = 0; j < min(kKeys, seen - first); ++j) mine.take(&k_tile[j * kD], &v_tile[j * kD]);
    __syncthreads();  // nobody overwrites a tile that another warp still reads
  }
  if (exists) mine.store(a.out + size_t(query) * kD, a.lse + query);
}

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int batch,
           int heads, int queries, int keys, int d, int causal) {
  Attention<float> all{q, k, v, out, lse, batch * heads, queries, keys, d, causal != 0};
  unsigned blocks = all.heads * tiles_in(queries, kQueries);
  with_head_size(d, [&](auto size) { attend<size><<<blocks, kThreads>>>(all); });
}
