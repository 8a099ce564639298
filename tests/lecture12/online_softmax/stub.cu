// Write: a cross-entropy loss that reads each row of logits only once.
//
// loss[r] = log(sum of exp(logits[r][c])) - logits[r][targets[r]]. Logits may
// be far above 200 or below -200, and a row may be shorter than a warp. Finding
// the maximum first and summing afterwards reads the row twice: too much.
#include <cfloat>
#include <cmath>

__global__ void cross_entropy(const float* logits, const int* targets, float* loss, int cols) {
  // TODO: keep a running maximum and total in each lane, then combine the lanes.
}

void solve(const float* logits, const int* targets, float* loss, int rows, int cols) {
  cross_entropy<<<rows, 32>>>(logits, targets, loss, cols);
}
