// What the image problems share. Images are 8 bits a channel, row by row, with no padding.
#pragma once

#include <array>

#include "check/problem.hpp"

namespace lab {

enum class PixelOrder {
  Interleaved,  // r g b r g b ...
  Planar        // all the reds, then all the greens, then all the blues
};

using RgbWeights = std::array<double, 3>;
constexpr RgbWeights kLuma{0.2989, 0.5870, 0.1140};

// For solve(const unsigned char* rgb, unsigned char* gray, int width, int height).
Call gray_call(std::vector<unsigned char> rgb, int64_t width, int64_t height, PixelOrder order,
               const RgbWeights& weights = kLuma);

// A gray conversion with everything but a name and a vendor.
Problem gray_problem(PixelOrder order, const RgbWeights& weights = kLuma);

// Width x height: single rows and columns, one off a tile each way, and never square.
Cases awkward_images();

}  // namespace lab
