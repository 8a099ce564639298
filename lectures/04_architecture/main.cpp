#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder gelu{
      .problem = "gelu",
      .title = "an activation function",
      .counters = {&Counters::launches, &Counters::threads, &Counters::global_load_requests,
                   &Counters::global_load_sectors, &Counters::global_store_sectors},
  };
  const lab::Ladder sgemm{
      .problem = "sgemm",
      .title = "multiply two fp32 matrices",
      .counters = {&Counters::global_load_requests, &Counters::global_load_sectors,
                   &Counters::shared_load_requests, &Counters::barriers},
  };
  return lab::run_lecture({"04_architecture", {gelu, sgemm}}, argc, argv);
}
