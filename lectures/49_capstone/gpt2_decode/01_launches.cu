// A launch for each step.
//
// A norm joins the product after it. A bias, GELU and the residual's sum join the product before
// them. That leaves five steps to a layer, each of which needs all of the last one's results.
// Still slow: no kernel asks for a weight until the one before it is over.
// lab: needs sm_80
#include "steps.cuh"

template <class Step>
__global__ void __launch_bounds__(Step::kThreads) take(Step step) {
  step.run([] {});  // its input is there already
}

void solve(const bf16* parameters, bf16* cache, float* logits, int token, int position, int layers,
           int heads, int width, int vocabulary, int context) {
  const Model model(parameters, cache, token, position,
                    {layers, heads, width, vocabulary, context});
  for_each_step(model, logits, [](auto step) { take<<<step.blocks(), step.kThreads>>>(step); });
}
