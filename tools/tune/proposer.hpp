// An outside proposer: any program that reads a prompt and prints the next source.
#pragma once

#include "tune/step.hpp"

namespace lab::tune {

struct Proposer {
  std::string command;  // for sh
  std::string task, instructions;
  double seconds;

  [[nodiscard]] Proposal ask(const History& history) const;
};

}  // namespace lab::tune
