// Gray with the weights of the PMPP book, and a blur: the mean of a square around each pixel.
#include "problems/photo_filters.hpp"

#include <algorithm>

namespace lab {
namespace {

constexpr int64_t kMeanFilterRadius = 8, kMeanFilterPlanes = 3;

// A summed-area table, from which four entries give the sum of any rectangle. Entries may wrap
// round; the differences are still exact, because no window's sum comes near 2^32.
class MeanFilterSums {
 public:
  MeanFilterSums(std::span<const unsigned char> pixels, int64_t width)
      : pitch_(width + 1), sums_((pixels.size() / width + 1) * pitch_) {
    for (int64_t y = 0; y < int64_t(pixels.size()) / width; ++y) {
      uint32_t row = 0;
      for (int64_t x = 0; x < width; ++x) {
        row += pixels[y * width + x];
        sums_[(y + 1) * pitch_ + x + 1] = before(x + 1, y) + row;
      }
    }
  }

  // `right` and `bottom` lie just outside.
  [[nodiscard]] uint32_t of(int64_t left, int64_t top, int64_t right, int64_t bottom) const {
    return before(right, bottom) - before(left, bottom) - before(right, top) + before(left, top);
  }

 private:
  [[nodiscard]] uint32_t before(int64_t x, int64_t y) const { return sums_[y * pitch_ + x]; }

  int64_t pitch_;
  std::vector<uint32_t> sums_;
};

Call make_mean_filter(const Case& one, Random& random) {
  const int64_t width = one.shape[0], height = one.shape[1];
  std::vector<unsigned char> planes = random.bytes(kMeanFilterPlanes * width * height);
  // A bright window adds up to more than 16 bits can hold.
  for (unsigned char& value : planes) value |= one.data == "bright" ? 0xe0 : 0;
  return mean_filter_call(std::move(planes), width, height);
}

Cost mean_filter_cost(const Shape& size) {
  return {2 * kMeanFilterPlanes * double(size[0]) * double(size[1])};
}

const ProblemRegistration kMeanFilterProblem({
    .name = "mean_filter",
    .statement = "In each of three planes, set each pixel to the mean of the pixels at most 8 away "
                 "in x and in y, truncated. Those outside the picture do not count.",
    .signature = "void solve(const unsigned char* in, unsigned char* out, int width, int height)",
    .dimensions = {"width", "height"},
    .make = make_mean_filter,
    .cost = mean_filter_cost,
    .cases = cases({{1, 1}, {7, 1}, {1, 19}, {15, 17}, {33, 9}, {31, 33}, {65, 43}}) +
             cases({{19, 21}}, "bright"),
    .large_cases = cases({{531, 277}}),
    .cpu_size = {64, 64},
    .gpu_size = {4096, 4096},
});

Problem luminance_problem() {
  Problem problem = gray_problem(PixelOrder::Interleaved, kLuminanceWeights);
  problem.name = "luminance";
  return problem;
}

const ProblemRegistration kLuminanceProblem(luminance_problem());

}  // namespace

Call mean_filter_call(std::vector<unsigned char> planes, int64_t width, int64_t height) {
  Call call;
  const auto in = call.input("in", std::move(planes));
  const auto sums = std::make_shared<const MeanFilterSums>(in, width);
  call.output<unsigned char>("out", {kMeanFilterPlanes, height, width}, [=](size_t i) {
    const int64_t x = int64_t(i) % width, row = int64_t(i) / width;
    const int64_t plane_top = row - row % height;  // the planes lie one below another
    const int64_t left = std::max<int64_t>(x - kMeanFilterRadius, 0);
    const int64_t right = std::min(x + kMeanFilterRadius + 1, width);
    const int64_t top = std::max(row - kMeanFilterRadius, plane_top);
    const int64_t bottom = std::min(row + kMeanFilterRadius + 1, plane_top + height);
    const int64_t mean = sums->of(left, top, right, bottom) / ((right - left) * (bottom - top));
    return exactly(double(mean));
  });
  call.scalar<int>("width", width);
  call.scalar<int>("height", height);
  return call;
}

}  // namespace lab
