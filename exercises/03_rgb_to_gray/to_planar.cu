// Write: from interleaved colours to planes.
//
// `rgb` holds width x height pixels as r g b r g b ... Fill `planes` with all
// the reds, then all the greens, then all the blues, each in the same order.
// This is what PyTorch's permute(2, 0, 1).contiguous() does.
#include <cstddef>

constexpr int kThreads = 256;

__global__ void to_planar(const unsigned char* rgb, unsigned char* planes, size_t pixels) {
  // TODO
}

void solve(const unsigned char* rgb, unsigned char* planes, int width, int height) {
  // TODO
}
