// Colour to gray: a weighted sum of red, green and blue, cut down to a whole number.
#include <fmt/format.h>

#include "problems/pixels.hpp"

namespace lab {

Call gray_call(std::vector<unsigned char> rgb, int64_t width, int64_t height, PixelOrder order,
               const RgbWeights& weights) {
  const auto pixels = size_t(width * height);
  const size_t pixel_step = order == PixelOrder::Planar ? 1 : 3;
  const size_t channel_step = order == PixelOrder::Planar ? pixels : 1;
  Call call;
  const auto in = call.input("rgb", std::move(rgb));
  call.output<unsigned char>("gray", {height, width}, [=](size_t pixel) {
    double exact = 0;
    for (size_t c = 0; c < 3; ++c) exact += weights[c] * in[pixel * pixel_step + c * channel_step];
    return truncated(exact);
  });
  call.scalar<int>("width", width);
  call.scalar<int>("height", height);
  return call;
}

Cases awkward_images() {
  return cases({{1, 1}, {7, 1}, {1, 5}, {15, 17}, {33, 9}, {65, 31}, {257, 67}});
}

Problem gray_problem(PixelOrder order, const RgbWeights& weights) {
  return {
      .name = "",
      .statement = fmt::format(
          "Set each gray pixel to {} r + {} g + {} b, truncated. `rgb` holds {}.", weights[0],
          weights[1], weights[2], order == PixelOrder::Planar ? "three planes" : "r g b r g b ..."),
      .signature =
          "void solve(const unsigned char* rgb, unsigned char* gray, int width, int height)",
      .dimensions = {"width", "height"},
      .make =
          [=](const Case& one, Random& random) {
            const int64_t width = one.shape[0], height = one.shape[1];
            return gray_call(random.bytes(3 * width * height), width, height, order, weights);
          },
      .cost = [](const Shape& size) { return Cost{4 * double(size[0]) * double(size[1])}; },
      .cases = awkward_images(),
      .large_cases = cases({{2053, 1031}}),
      .cpu_size = {256, 256},
      .gpu_size = {8192, 8192},
  };
}

namespace {

Problem named(const std::string& name, PixelOrder order) {
  Problem problem = gray_problem(order);
  problem.name = name;
  problem.vendor = Vendor{"Thrust", name + "_thrust.cu"};
  return problem;
}

const ProblemRegistration kInterleaved(named("gray", PixelOrder::Interleaved));
const ProblemRegistration kPlanar(named("gray_planar", PixelOrder::Planar));

}  // namespace
}  // namespace lab
