// One kernel for the whole token, in which nobody waits for anything but the numbers that it needs.
//
// A block on each SM has a fixed share of every step. One of its threads streams the weights for
// those into shared memory, a layer ahead. The others take each step's inputs from slots in L2, the
// moment that they appear there, and post their results to the next slots.
// lab: needs sm_90a
#include "persistent/kernel.cuh"

void solve(const bf16* parameters, bf16* cache, float* logits, int token, int position, int layers,
           int heads, int width, int vocabulary, int context) {
  decode_token<Release::AfterMeeting>(
      {parameters, cache, token, position, {layers, heads, width, vocabulary, context}}, logits);
}
