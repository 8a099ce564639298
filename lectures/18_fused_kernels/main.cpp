#include "demo/lecture.hpp"

int main(int argc, char** argv) {
  using lab::Counters;
  const std::vector<lab::Counter> saved{&Counters::launches, &Counters::global_load_sectors,
                                        &Counters::global_store_sectors};
  const std::vector<lab::Counter> spread{
      &Counters::launches, &Counters::threads, &Counters::global_load_requests,
      &Counters::global_load_sectors, &Counters::global_store_sectors};
  return lab::run_lecture({"18_fused_kernels",
                           {{"bias_relu", "relu(x + bias)", saved},
                            {"scaled_add", "relu(x + scale * y)", saved},
                            {"mlp", "48 -> 64 -> 40 -> 24", spread},
                            {"lora", "a linear layer with a low-rank adapter", saved},
                            {"dlrm", "a recommender's forward pass", saved}}},
                          argc, argv);
}
