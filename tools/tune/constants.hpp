// The built-in proposer: a search over the constants that a file marks.
//
//   constexpr int kTile = 8;  // lab: tune 8 16 32
//   #define THREADS 64        // lab: tune 64 128 256
#pragma once

#include "tune/step.hpp"

namespace lab::tune {

// Fails, showing how to mark one, unless the source has a well-formed mark.
void require_constants(const std::string& source);

// The best so far with one constant changed, taking the constants in turn. When all such have been
// tried, with two changed, and so on. Nothing once every combination has been.
std::optional<Proposal> vary_constants(const History& history);

}  // namespace lab::tune
