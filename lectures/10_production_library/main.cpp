#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder crops{
      .problem = "crops",
      .title = "resize, normalise and split the boxes of a frame",
      .counters = {&Counters::launches, &Counters::threads, &Counters::global_load_sectors,
                   &Counters::global_store_sectors},
  };
  return lab::run_lecture({"10_production_library", {crops}}, argc, argv);
}
