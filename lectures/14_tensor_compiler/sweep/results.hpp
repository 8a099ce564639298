// What a sweep found, as tables and as JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "run.hpp"

namespace micro {

constexpr const char* kHandWritten = "hand-written";  // the ladder's top rung, beside `softmax`

struct Entry {
  std::string which;
  int rows, cols;
  Measurement measured;
  double flops_each = 0, bytes_each = 0;  // for each element, as the interpreter counts them

  // Counting each element as read once and written once.
  [[nodiscard]] double gb_per_s() const { return 8e-3 * rows * cols / measured.microseconds; }
};
using Entries = std::vector<Entry>;

void print_tables(const Entries& entries, const lab::Target& target);
void print_verdicts(const Entries& entries, const lab::Target& target);
void add_to_report(const Entries& entries, const lab::Target& target, nlohmann::json& report);

}  // namespace micro
