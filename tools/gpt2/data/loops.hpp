// The loops that go over all of a model's parameters on the host. This folder is optimised.
#pragma once

#include <cfloat>
#include <span>
#include <string_view>

#include "check/narrow.hpp"

namespace lab::capstone {

std::vector<float> zeros(size_t count);
// Never true of NaN.
bool all_within(std::span<const float> values, float most);
inline bool all_finite(std::span<const float> values) { return all_within(values, FLT_MAX); }
// With one row, it is a copy.
void transpose(std::span<const float> from, size_t rows, float* to);

// For float, Half and Bf16.
template <class T>
std::vector<float> floats_in(std::string_view bytes);
std::vector<Bf16> in_bf16(const std::vector<float>& values);

}  // namespace lab::capstone
