// Reading a resized crop, and writing a pixel as planes: the two ends of every chain.
#pragma once

#include <cmath>
#include <cstddef>

namespace cropkit {

struct Size {
  int width, height;
  [[nodiscard]] __host__ __device__ size_t area() const { return size_t(width) * height; }
};

struct Box {
  int left, top, width, height;
};

// Interleaved RGB bytes, in device memory.
struct Frame {
  const uchar3* pixels;
  Size size;
};

// The two pixels of a line on either side of a position, and the second one's weight.
struct Between {
  int first, second;
  float weight;
};

// Boxes live on the device, where the host cannot check them. So where one reaches beyond the
// frame, the frame's edge is repeated.
__device__ inline Between locate(int i, int count, int start, int length, int limit) {
  float at = fmaxf(fminf((i + 0.5f) * length / count - 0.5f, length - 1.0f), 0);
  const auto inside = [=](float offset) { return int(fminf(fmaxf(start + offset, 0), limit - 1)); };
  return {inside(floorf(at)), inside(ceilf(at)), at - floorf(at)};
}

__device__ inline float3 mix(float3 a, float3 b, float weight) {
  return {a.x + (b.x - a.x) * weight, a.y + (b.y - a.y) * weight, a.z + (b.z - a.z) * weight};
}

// Pixel i, in row order, of the box resized to `size`: bilinear, with pixels' centres at halves.
__device__ inline float3 resized(Frame frame, Box box, Size size, int i) {
  const Between x = locate(i % size.width, size.width, box.left, box.width, frame.size.width);
  const Between y = locate(i / size.width, size.height, box.top, box.height, frame.size.height);
  const auto at = [&](int row, int col) {
    const uchar3 p = frame.pixels[size_t(row) * frame.size.width + col];
    return make_float3(p.x, p.y, p.z);
  };
  return mix(mix(at(y.first, x.first), at(y.first, x.second), x.weight),
             mix(at(y.second, x.first), at(y.second, x.second), x.weight), y.weight);
}

// All the reds, then all the greens, then all the blues, as a network wants them.
__device__ inline void store_planes(float* planes, Size size, int i, float3 pixel) {
  planes[i] = pixel.x;
  planes[size.area() + i] = pixel.y;
  planes[2 * size.area() + i] = pixel.z;
}

}  // namespace cropkit
