// Write: one step of SGD with momentum, as torch.optim.SGD takes it.
//
//   g = grad + decay * param
//   velocity = g on step 1, and momentum * velocity + g on later steps
//   param -= rate * velocity
//
// Before step 1 the velocity is garbage, perhaps NaN. Use a single launch.

constexpr int kThreads = 256;

// TODO: a kernel.

void solve(float* params, const float* grads, float* velocity, int n, float rate, float momentum,
           float decay, int step) {
  // TODO: launch it.
}
