// For a few rows, swap the operands.
//
// wgmma wants 64 rows of its first operand, but takes far fewer of its second. So work out c's
// transpose, b times the transpose of a, and turn it back while storing. Four fifths of the ring
// then hold b, whose one trip from memory is all that such a product has to wait for.
// Still slow: everything with more than 32 rows.
// lab: needs sm_90a
// lab: needs m <= 2097120
// lab: needs n <= 8388480
#include "swapped.cuh"

void solve(const bf16* a, const bf16* b, bf16* c, int m, int k, int n) {
  Split<128, 32, 8, Transposed>::launch(swapped({a, b, c, m, k, n}));
}
