#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder sum{
      .problem = "sum",
      .title = "add up n floats",
      .counters = {&Counters::threads, &Counters::global_atomics, &Counters::divergent_branches,
                   &Counters::global_load_requests, &Counters::barriers},
  };
  return lab::run_lecture({"09_reductions", {sum}}, argc, argv);
}
