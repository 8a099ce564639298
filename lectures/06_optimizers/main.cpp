#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder adamw{
      .problem = "adamw",
      .title = "update every tensor of a model",
      .counters = {&Counters::launches, &Counters::global_load_sectors,
                   &Counters::global_store_sectors, &Counters::bytes_to_device},
  };
  return lab::run_lecture({"06_optimizers", {adamw}}, argc, argv);
}
