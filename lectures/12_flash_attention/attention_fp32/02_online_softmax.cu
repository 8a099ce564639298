// Never store a score: keep a running maximum, total and output instead.
//
// A warp takes one query through the keys. Each score is used at once and forgotten; when a new
// maximum turns up, what has been gathered so far is scaled down to match (RunningQuery::take).
// Still slow: every query reads all of k and v from global memory.
#include "../attention.cuh"
#include "../warp_per_query.cuh"

template <int kD>
__global__ void attend(Attention<float> all) {
  Attention<float> a = all.head(blockIdx.x / all.queries);
  size_t query = blockIdx.x % a.queries;
  RunningQuery<kD> mine(a.q + query * kD);
  for (size_t key = 0; key < a.keys_seen_by(query); ++key)
    mine.take(a.k + key * kD, a.v + key * kD);
  mine.store(a.out + query * kD, a.lse + query);
}

void solve(const float* q, const float* k, const float* v, float* out, float* lse, int batch,
           int heads, int queries, int keys, int d, int causal) {
  Attention<float> all{q, k, v, out, lse, batch * heads, queries, keys, d, causal != 0};
  with_head_size(d, [&](auto size) { attend<size><<<all.heads * queries, 32>>>(all); });
}
