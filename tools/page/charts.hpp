// A ladder as pictures. Each is empty where there is nothing to draw.
#pragma once

#include "page/subject.hpp"

namespace lab::page {

// A bar for each rung's speed, and a line for the vendor's.
std::string draw_speeds(const LadderView& ladder, const Card& card);
// A column of bars for each of the ladder's counters.
std::string draw_counters(const LadderView& ladder);
// Each rung under the card's two limits.
std::string draw_roofline(const LadderView& ladder, const Card& card);

}  // namespace lab::page
