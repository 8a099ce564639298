// Boxes in a video frame, made ready for a network: resized, normalised and split into planes.
#include <algorithm>
#include <array>

#include "check/problem.hpp"

namespace lab {
namespace {

// Full HD for crops of 64 x 128, and smaller in proportion for smaller ones.
std::array<int64_t, 2> frame_for_crops(const Shape& size) {
  return {std::min<int64_t>(1920, 30 * size[1]), std::min<int64_t>(1080, 135 * size[2] / 16)};
}

// Two pixels of a box's line, each with its weight.
std::array<std::pair<int64_t, double>, 2> bilinear_taps(int64_t i, int64_t count, int start,
                                                        int length) {
  const double at = std::clamp((double(i) + 0.5) * length / double(count) - 0.5, 0.0, length - 1.0);
  const double weight = at - std::floor(at);
  return {
      {{start + int64_t(std::floor(at)), 1 - weight}, {start + int64_t(std::ceil(at)), weight}}};
}

Call make_crops(const Case& one, Random& random) {
  const int64_t crops = one.shape[0], width = one.shape[1], height = one.shape[2];
  const auto frame = frame_for_crops(one.shape);
  std::vector<int> corners(4 * crops);
  for (int64_t i = 0; i < 2 * crops; ++i) {
    const int64_t crop = i / 2, axis = i % 2;
    const auto length = int(1 + random.below(std::min(frame[axis], 4 * one.shape[1 + axis])));
    const auto last = int(frame[axis] - length);
    // The first box touches the frame's far corner, and the second its near one.
    corners[4 * crop + axis] = crop == 0 ? last : crop == 1 ? 0 : int(random.below(last + 1));
    corners[4 * crop + 2 + axis] = length;
  }

  Call call;
  const auto rgb = call.input("rgb", random.bytes(3 * frame[0] * frame[1]));
  const auto boxes = call.input("boxes", std::move(corners));
  call.output<float>("out", {crops, 3, height, width}, [=](size_t index) {
    const auto i = int64_t(index);
    const int64_t channel = i / (width * height) % 3;
    const int* box = &boxes[i / (3 * width * height) * 4];
    double shade = 0;
    for (const auto& [y, down] : bilinear_taps(i / width % height, height, box[1], box[3])) {
      for (const auto& [x, across] : bilinear_taps(i % width, width, box[0], box[2]))
        shade += down * across * rgb[3 * (y * frame[0] + x) + channel];
    }
    const double mean = std::array{0.485, 0.456, 0.406}[channel],
                 deviation = std::array{0.229, 0.224, 0.225}[channel];
    // A position is rounded in proportion to the box's size, and neighbours may differ by 255.
    return within_roundings((shade / 255 - mean) / deviation, 16 + 3 * (box[2] + box[3]),
                            1 / deviation);
  });
  call.scalar<int>("frame_width", frame[0]);
  call.scalar<int>("frame_height", frame[1]);
  call.scalar<int>("crops", crops);
  call.scalar<int>("width", width);
  call.scalar<int>("height", height);
  return call;
}

const ProblemRegistration kCrops({
    .name = "crops",
    .statement =
        "Each box is a left, top, width and height inside a frame of interleaved RGB. Resize it to "
        "width x height (bilinear, centres at halves, clamped to the box), divide by 255, subtract "
        "(0.485, 0.456, 0.406), divide by (0.229, 0.224, 0.225), and write [crop][channel][y][x].",
    .signature = "void solve(const unsigned char* rgb, const int* boxes, float* out, "
                 "int frame_width, int frame_height, int crops, int width, int height)",
    .dimensions = {"crops", "width", "height"},
    .make = make_crops,
    // Each pixel writes three floats, and reads four pixels of three bytes.
    .cost =
        [](const Shape& size) {
          return Cost{24 * double(size[0]) * double(size[1]) * double(size[2])};
        },
    .cases = cases({{1, 1, 1}, {2, 7, 1}, {7, 3, 5}, {3, 16, 16}, {3, 15, 19}, {65, 2, 3}}),
    .large_cases = cases({{5, 65, 127}}),
    .cpu_size = {50, 8, 32},
    .gpu_size = {50, 64, 128},
});

}  // namespace
}  // namespace lab
