#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder matmul{
      .problem = "int8_matmul",
      .title = "quantise the tokens, and multiply in int8",
      .counters = {&Counters::launches, &Counters::global_load_requests,
                   &Counters::global_load_sectors, &Counters::global_store_sectors},
  };
  const auto gemv = [](const std::string& type) {
    return lab::Ladder{
        .problem = type + "_gemv",
        .title = "one token times " + type + " weights",
        .counters = {&Counters::global_load_requests, &Counters::global_load_sectors},
    };
  };
  return lab::run_lecture({"07_quantization", {matmul, gemv("bf16"), gemv("int8"), gemv("int4")}},
                          argc, argv);
}
