#include "demo/lecture.hpp"
#include "problems/pixels.hpp"

int main(int argc, char** argv) {
  using lab::Counters, lab::Image, lab::PixelOrder;
  const auto planar_call = [](const Image& photo) {
    return lab::gray_call(photo.planar(), photo.width, photo.height, PixelOrder::Planar);
  };
  const auto interleaved_call = [](const Image& photo) {
    return lab::gray_call(photo.pixels, photo.width, photo.height, PixelOrder::Interleaved);
  };
  const std::vector<lab::Counter> traffic{&Counters::threads, &Counters::global_load_requests,
                                          &Counters::global_load_sectors,
                                          &Counters::global_store_requests};

  const lab::Ladder planar{
      .problem = "gray_planar",
      .title = "three planes of colour to gray",
      .counters = {&Counters::bytes_to_host, &Counters::threads, &Counters::global_load_requests,
                   &Counters::global_load_sectors},
      .photo = lab::PhotoUse{"gray.png", planar_call},
  };
  const lab::Ladder interleaved{
      .problem = "gray",
      .title = "r g b r g b ... to gray",
      .counters = traffic,
      .photo = lab::PhotoUse{"gray.png", interleaved_call},
  };
  const lab::Ladder matmul{
      .problem = "matmul", .title = "an m x k matrix times a k x n one", .counters = traffic};
  return lab::run_lecture({"03_rgb_to_gray", {planar, interleaved, matmul}}, argc, argv);
}
