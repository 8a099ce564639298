// SGD with momentum, fused: each array is read at most once and written at most once.

constexpr int kThreads = 256;

__global__ void sgd(float* params, const float* grads, float* velocity, int n, float rate,
                    float momentum, float decay, int step) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= n) return;
  const float param = params[i];
  float speed = grads[i] + decay * param;
  // Multiplying by zero would not do on step 1: 0 * NaN is NaN. All threads go the same way here.
  if (step > 1) speed += momentum * velocity[i];
  velocity[i] = speed;
  params[i] = param - rate * speed;
}

void solve(float* params, const float* grads, float* velocity, int n, float rate, float momentum,
           float decay, int step) {
  sgd<<<(n + kThreads - 1) / kThreads, kThreads>>>(params, grads, velocity, n, rate, momentum,
                                                   decay, step);
}
