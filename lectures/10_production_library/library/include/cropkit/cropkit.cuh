// cropkit turns boxes in a frame into a network's input, in one launch. This is its whole API.
#pragma once

#include <climits>

#include "image.cuh"
#include "memory.hpp"
#include "steps.cuh"
#include "stream.hpp"

namespace cropkit {
namespace detail {

constexpr int kThreads = 256, kLongestSide = 1 << 15;

// The grid is flat, because only its x can be longer than 65,535.
template <class... Steps>
__global__ void crop_kernel(Frame frame, const Box* boxes, Size size, float* out,
                            unsigned blocks_each, Steps... steps) {
  const size_t crop = blockIdx.x / blocks_each;
  const int i = blockIdx.x % blocks_each * kThreads + threadIdx.x;
  if (i >= size.area()) return;
  const float3 pixel = through(resized(frame, boxes[crop], size, i), steps...);
  store_planes(out + crop * 3 * size.area(), size, i, pixel);
}

inline bool is_usable(Size size) {
  return size.width > 0 && size.height > 0 && size.width <= kLongestSide &&
         size.height <= kLongestSide;
}

}  // namespace detail

// Resizes each box to `size`, applies the steps in order, and writes [box][channel][row][column].
// It only queues the work: it allocates nothing and waits for nothing, so a Graph can hold it.
template <class... Steps>
void crop_to_planes(Frame frame, DeviceSpan<const Box> boxes, Size size, DeviceSpan<float> out,
                    cudaStream_t stream, Steps... steps) {
  require(frame.pixels != nullptr && detail::is_usable(frame.size),
          "a frame needs pixels, and sides from 1 to 32,768");
  require(detail::is_usable(size), "a crop's sides must be from 1 to 32,768");
  require(out.size / (3 * size.area()) >= boxes.size,
          "the output is too small for three planes of each box");
  if (boxes.size == 0) return;  // a frame in which nothing was found is no mistake
  const auto blocks_each = unsigned((size.area() - 1) / detail::kThreads + 1);
  require(boxes.size <= INT_MAX / blocks_each, "there are too many boxes for one launch");
  const auto blocks = unsigned(boxes.size * blocks_each);
  detail::crop_kernel<<<blocks, detail::kThreads, 0, stream>>>(frame, boxes.data, size, out.data,
                                                               blocks_each, steps...);
  check(cudaGetLastError(), "launching the crops");
}

}  // namespace cropkit
