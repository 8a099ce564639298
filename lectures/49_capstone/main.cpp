#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder decode{
      .problem = "gpt2_decode",
      .title = "one token through the whole model",
      .counters = {&Counters::launches, &Counters::threads, &Counters::global_load_sectors},
  };
  const lab::Ladder train{
      .problem = "gpt2_train",
      .title = "forward, backward and AdamW",
      .counters = {&Counters::launches, &Counters::global_load_sectors,
                   &Counters::global_store_sectors},
  };
  return lab::run_lecture({"49_capstone", {decode, train}}, argc, argv);
}
