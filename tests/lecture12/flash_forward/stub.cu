// Write: flash attention in which several query heads share their keys.
//
// q and out are [heads][tokens][32]. k and v are [heads / group][tokens][32],
// and query head h uses their head h / group. There is no mask: set out to
// softmax(q k' / sqrt(32)) v. Store no scores in global memory, and let the
// queries of a block share each tile of k and v that it loads.
#include <cmath>

constexpr int kD = 32;     // so a warp can take a query, with a lane for each column
constexpr int kTile = 16;  // queries in a block, and keys in a tile

__global__ void attend(const float* q, const float* k, const float* v, float* out, int group,
                       int tokens) {
  // TODO: for each tile of keys, load it together, then update a running softmax.
}

void solve(const float* q, const float* k, const float* v, float* out, int heads, int group,
           int tokens) {
  // TODO: launch a block for each head and each tile of queries.
}
