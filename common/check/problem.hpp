// A task for a kernel, stated once. Demos, grading, `eval` and benchmarks all work from this.
#pragma once

#include <optional>

#include "check/call.hpp"
#include "check/random.hpp"
#include "platform/files.hpp"

namespace lab {

struct Cost {
  double bytes;  // each input read once and each output written once
  double flops = 0;
};

struct Vendor {
  std::string name;
  std::string file;  // a kernel file in common/problems/vendor/
};

struct Problem {
  std::string name;
  std::string statement = {};  // a sentence or two, for `eval --template`
  std::string signature;
  std::vector<std::string> dimensions;  // the names of a shape's numbers
  std::function<Call(const Case&, Random&)> make;
  std::function<Cost(const Shape&)> cost = {};  // an exercise can do without

  Cases cases = {};        // small and awkward, smallest first; checked for findings too
  Cases large_cases = {};  // for a GPU, or for the emulator with its checks off
  Shape cpu_size = {};     // for counters: a second or so on the emulator
  Shape gpu_size = {};     // for timing: fills a large card and fits in 4 GB
  // A kind of data with an exact answer. A demo checks it too, since at its sizes the rounding
  // that must be allowed on ordinary data could hide a lost element.
  std::string exact_data = {};
  std::optional<Vendor> vendor = {};
  std::string baseline =
      {};  // with no vendor, what `eval` times against: a file in problems/baseline/
  std::string driver = {};  // see build_module()

  [[nodiscard]] fs::path peer_file() const;  // the vendor's or the baseline; empty if neither
  [[nodiscard]] std::string describe(const Case& one) const;  // "rows = 3, cols = 65 (huge scores)"
};

// Each file in common/problems/ defines one of these, and so adds itself to the list.
struct ProblemRegistration {
  explicit ProblemRegistration(Problem problem);
};

const Problem& find_problem(const std::string& name);
std::vector<std::string> problem_names();

}  // namespace lab
