#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder square{
      .problem = "square",
      .title = "square each element of a matrix",
      .counters = {&Counters::threads, &Counters::global_load_requests,
                   &Counters::global_load_sectors, &Counters::global_store_requests},
  };
  return lab::run_lecture({"01_profiling", {square}}, argc, argv);
}
