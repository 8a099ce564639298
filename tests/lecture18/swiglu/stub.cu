// Write: SwiGLU for a few tokens, in one launch.
//
// x is tokens x inputs. `gate` and `up` are hidden x inputs, as nn.Linear
// stores them. With g and u the dot products of a token with row j of each,
//   out[token][j] = g / (1 + exp(-g)) * u
// Neither g nor u should ever be written to memory.
#include <cmath>

__global__ void swiglu(const float* x, const float* gate, const float* up, float* out, int inputs,
                       int hidden) {
  // TODO: one warp makes one output.
}

void solve(const float* x, const float* gate, const float* up, float* out, int tokens, int inputs,
           int hidden) {
  swiglu<<<dim3(hidden, tokens), 32>>>(x, gate, up, out, inputs, hidden);
}
