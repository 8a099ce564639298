// Write: merge any number of partial attention results at once.
//
// Each part attended to some of the keys. outs is [parts][rows][d] and lses is
// [parts][rows]. Set out and lse to what attending to all the keys would give.
// A part that saw no key has an lse of -INFINITY and NaN for its output; every
// row has at least one part that did see a key. Parts may be hundreds apart.
#include <cmath>

__global__ void merge(const float* outs, const float* lses, float* out, float* lse, int parts,
                      int rows, int d) {
  // TODO: a block takes a row, and a thread takes a column.
}

void solve(const float* outs, const float* lses, float* out, float* lse, int parts, int rows,
           int d) {
  merge<<<rows, d>>>(outs, lses, out, lse, parts, rows, d);  // d is at most 1,024
}
