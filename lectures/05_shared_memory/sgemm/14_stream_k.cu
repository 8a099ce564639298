// Give every SM the same number of steps.
//
// There is one block for each SM. They take whole tiles while there are enough for all, and then
// cut the rest along k into equal shares. A second kernel adds up the pieces of each tile that was
// cut. Both kernels are in shares.cuh.
// Still slow: every piece is 128 KB to write and to read back, however small the product.
//
// lab: needs sm_80
#include "shares.cuh"

void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  launch_shares<LargeTile>(Inputs(a, b, m, k, n), c, lab::multiprocessors());
}
