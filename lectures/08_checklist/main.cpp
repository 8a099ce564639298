#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const std::vector<lab::Ladder> ladders{
      {.problem = "add_bias",
       .title = "coalesce global accesses",
       .counters = {&Counters::global_load_requests, &Counters::global_load_sectors,
                    &Counters::global_store_requests, &Counters::global_store_sectors}},
      {.problem = "blend",
       .title = "raise occupancy (here, more threads are better)",
       .counters = {&Counters::threads, &Counters::global_load_requests,
                    &Counters::global_load_sectors}},
      {.problem = "interest",
       .title = "avoid divergence",
       .counters = {&Counters::branches, &Counters::divergent_branches,
                    &Counters::global_load_sectors}},
      {.problem = "distances",
       .title = "coarsen threads",
       .counters = {&Counters::threads, &Counters::global_load_requests,
                    &Counters::global_load_sectors, &Counters::global_store_sectors}},
      {.problem = "histogram",
       .title = "privatise what threads fight over",
       .counters = {&Counters::threads, &Counters::global_atomics, &Counters::shared_atomics,
                    &Counters::global_load_requests}},
      {.problem = "window_sum",
       .title = "tile what is read again",
       .counters = {&Counters::global_load_requests, &Counters::global_load_sectors,
                    &Counters::shared_load_requests, &Counters::barriers}},
      {.problem = "transpose",
       .title = "the checklist on one kernel",
       .counters = {&Counters::global_load_requests, &Counters::global_load_sectors,
                    &Counters::global_store_sectors, &Counters::shared_load_requests,
                    &Counters::shared_bank_conflicts}},
  };
  return lab::run_lecture({"08_checklist", ladders}, argc, argv);
}
