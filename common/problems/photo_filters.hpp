// The filters of lecture 02, for a demo that applies them to a photograph.
#pragma once

#include "problems/pixels.hpp"

namespace lab {

constexpr RgbWeights kLuminanceWeights{0.21, 0.71, 0.07};

// For solve(const unsigned char* in, unsigned char* out, int width, int height), on three planes.
Call mean_filter_call(std::vector<unsigned char> planes, int64_t width, int64_t height);

}  // namespace lab
