#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder gemm{
      .problem = "bf16_gemm",
      .title = "a times the transpose of b, on tensor cores",
      .counters = {&Counters::global_load_sectors, &Counters::shared_load_requests,
                   &Counters::shared_bank_conflicts, &Counters::barriers},
  };
  return lab::run_lecture({"15_tensor_cores", {gemm}}, argc, argv);
}
