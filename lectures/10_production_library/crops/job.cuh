// The arguments of `solve` in the library's types, and the three steps that normalise a pixel.
#pragma once

#include "../library/include/cropkit/cropkit.cuh"

using namespace cropkit;

constexpr int kThreads = 256;

// The mean and the deviation of ImageNet's pictures, which most vision networks expect.
constexpr Scale kToUnit{1.0f / 255};
constexpr Subtract kCentre{{0.485f, 0.456f, 0.406f}};
constexpr Divide kSpread{{0.229f, 0.224f, 0.225f}};

struct Job {
  Frame frame;
  const Box* boxes;
  int crops;
  Size size;
  float* out;

  [[nodiscard]] unsigned blocks_each() const { return unsigned((size.area() - 1) / kThreads + 1); }
  [[nodiscard]] __device__ float* planes(int crop) const { return out + 3 * size.area() * crop; }
};

inline Job job_of(const unsigned char* rgb, const int* boxes, float* out, int frame_width,
                  int frame_height, int crops, int width, int height) {
  const Frame frame{reinterpret_cast<const uchar3*>(rgb), {frame_width, frame_height}};
  return {frame, reinterpret_cast<const Box*>(boxes), crops, {width, height}, out};
}

__device__ inline int pixel_index() { return blockIdx.x * kThreads + threadIdx.x; }
