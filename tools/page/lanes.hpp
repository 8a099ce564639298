// Which sectors and banks the 32 lanes of a warp touch.
#pragma once

#include "page/subject.hpp"

namespace lab::page {

// A column for each rung. In it, for loads and stores of global and of shared memory: the costliest
// request of the instruction that costs most in all. Empty if no rung touches memory.
std::string draw_lanes(const std::vector<const RungView*>& rungs);

}  // namespace lab::page
