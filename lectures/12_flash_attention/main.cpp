#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder fp32{
      .problem = "attention_fp32",
      .title = "causal attention on the fp32 units",
      .counters = {&Counters::global_load_sectors, &Counters::global_store_sectors,
                   &Counters::shared_load_requests, &Counters::warp_operations},
  };
  const lab::Ladder bf16{
      .problem = "attention",
      .title = "causal attention in bf16, on tensor cores",
      .counters = {&Counters::global_load_sectors, &Counters::shared_load_requests,
                   &Counters::shared_bank_conflicts, &Counters::barriers},
  };
  const lab::Ladder module{
      .problem = "self_attention",
      .title = "the attention module of a GPT, in fp32",
      .counters = {&Counters::launches, &Counters::global_load_sectors,
                   &Counters::global_store_sectors},
  };
  return lab::run_lecture({"12_flash_attention", {fp32, bf16, module}}, argc, argv);
}
