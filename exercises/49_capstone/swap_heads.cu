// Write: the copy between a row for each token and a row for each head.
//
// By token, an array is [batch][length][parts][heads][d]. By head, it is
// [parts][batch][heads][length][d]. Copy from the first order to the second, or
// the other way if `back`. There are three parts for q, k and v, and one for
// attention's output. Any size may be ragged. With heads of 64, read and write
// whole sectors.
#include <cstddef>

// TODO: one kernel can serve both directions.

void solve(const float* in, float* out, int batch, int length, int parts, int heads, int d,
           bool back) {
  // TODO: launch it.
}
