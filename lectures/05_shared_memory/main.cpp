#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder sgemm{
      .problem = "sgemm",
      .title = "multiply two fp32 matrices",
      .counters = {&Counters::global_load_requests, &Counters::global_load_sectors,
                   &Counters::shared_load_requests, &Counters::shared_bank_conflicts,
                   &Counters::barriers},
  };
  return lab::run_lecture({"05_shared_memory", {sgemm}}, argc, argv);
}
