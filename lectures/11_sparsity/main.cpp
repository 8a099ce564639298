#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const lab::Ladder spmv{
      .problem = "spmv",
      .title = "a sparse matrix times a vector",
      .counters = {&Counters::global_load_requests, &Counters::global_load_sectors,
                   &Counters::divergent_branches},
  };
  const std::vector<lab::Counter> reuse{&Counters::global_load_requests,
                                        &Counters::global_load_sectors,
                                        &Counters::shared_load_requests};
  const lab::Ladder blocks{"block_sparse", "a matrix of 32 x 32 blocks times a dense one", reuse};
  const lab::Ladder two_of_four{"sparse_gemm", "a 2:4 matrix times a dense one, in bf16", reuse};
  return lab::run_lecture({"11_sparsity", {spmv, blocks, two_of_four}}, argc, argv);
}
