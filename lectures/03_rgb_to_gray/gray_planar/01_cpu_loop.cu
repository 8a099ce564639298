// Start with a loop on the CPU.
//
// The picture is in the GPU's memory, where the CPU cannot look, so it has to come over and go
// back. The loop's body is what matters: no pixel depends on another.
//
// lab: needs host
#include <vector>

void solve(const unsigned char* rgb, unsigned char* gray, int width, int height) {
  size_t n = size_t(width) * height;
  std::vector<unsigned char> in(3 * n), out(n);
  cudaMemcpy(in.data(), rgb, 3 * n, cudaMemcpyDeviceToHost);

  for (size_t i = 0; i < n; ++i) {
    out[i] = 0.2989f * in[i] + 0.5870f * in[n + i] + 0.1140f * in[2 * n + i];
  }

  cudaMemcpy(gray, out.data(), n, cudaMemcpyHostToDevice);
}
