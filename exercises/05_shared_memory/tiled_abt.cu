// Write: a times the transpose of b, through shared tiles.
//
// a is m x k and b is n x k. Set c[row][col] to the dot product of that row of
// a and row `col` of b, as attention does with its queries and keys. Any size
// may be ragged. At 64 x 64 x 64, load at most 5,120 sectors, with no bank
// conflicts.
#include <cstddef>

constexpr int kTile = 32;

__global__ void a_times_bt(const float* a, const float* b, float* c, int m, int k, int n) {
  // TODO: for each step along k, fill two tiles and multiply them.
}

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  // TODO: launch a block for each tile of c.
}
