// Give each stage back as soon as its weights are in registers.
//
// Rung 3 does so after the step's barrier, which is just when its results are posted. So the next
// weights are asked for at the worst moment, and the mail queues behind them. Now they travel while
// the block waits for its input.
// lab: needs sm_90a
#include "persistent/kernel.cuh"

void solve(const bf16* parameters, bf16* cache, float* logits, int token, int position, int layers,
           int heads, int width, int vocabulary, int context) {
  decode_token<Release::AfterLoads>(
      {parameters, cache, token, position, {layers, heads, width, vocabulary, context}}, logits);
}
