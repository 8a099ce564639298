// Write: a layer with a ReLU, through WMMA.
//
// Set out (m x n) to max(0, a times b). a is m x k and b is k x n, both half
// and both row-major; all three sizes are multiples of 16. Load the fragments
// straight from global memory: no shared memory is needed.
#include <mma.h>

using namespace nvcuda::wmma;

__global__ void layer(const half* a, const half* b, float* out, int k, int n) {
  // TODO: let this warp compute one 16 x 16 tile of `out`.
}

void solve(const half* a, const half* b, float* out, int m, int k, int n) {
  // TODO: launch a warp for each tile.
}
