#include "demo/lecture.hpp"
#include "problems/photo_filters.hpp"

namespace {

using lab::Counters, lab::Image;

lab::Call gray_of(const Image& photo) {
  return lab::gray_call(photo.pixels, photo.width, photo.height, lab::PixelOrder::Interleaved,
                        lab::kLuminanceWeights);
}

lab::Call blur_of(const Image& photo) {
  return lab::mean_filter_call(photo.planar(), photo.width, photo.height);
}

Image from_planes(const Image& photo, std::string_view planes) {
  Image result = photo;
  const size_t plane = planes.size() / 3;
  for (size_t i = 0; i < planes.size(); ++i)
    result.pixels[i] = static_cast<unsigned char>(planes[i % 3 * plane + i / 3]);
  return result;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<lab::Counter> traffic{&Counters::threads, &Counters::global_load_requests,
                                          &Counters::global_store_requests};
  const lab::Ladder add{.problem = "vector_add", .title = "add two vectors", .counters = traffic};
  const lab::Ladder gray{
      .problem = "luminance",
      .title = "r g b r g b ... to gray",
      .counters = traffic,
      .photo = lab::PhotoUse{"gray.png", gray_of},
  };
  const lab::Ladder blur{
      .problem = "mean_filter",
      .title = "blur three planes with a 17 x 17 window",
      .counters = {&Counters::launches, &Counters::global_load_requests,
                   &Counters::global_store_requests, &Counters::shared_load_requests},
      .photo = lab::PhotoUse{"blurred.png", blur_of, from_planes},
  };
  return lab::run_lecture({"02_pmpp_basics", {add, gray, blur}}, argc, argv);
}
