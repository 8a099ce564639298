// How the ranks of a data-parallel run average their gradients.
#pragma once

#include "compile/target.hpp"
#include "gpt2/run/request.hpp"

namespace lab::capstone {

class Team {
 public:
  // A process for each rank, with NCCL, where there is a GPU, MPI and NCCL. Otherwise one process
  // plays every rank in turn, and lecture 17's ring joins them.
  Team(const Training& training, const Target& target);

  [[nodiscard]] bool needs_processes() const { return !world_.empty(); }
  [[nodiscard]] const fs::path& world() const { return world_; }
  // How many of the ranks this process plays.
  [[nodiscard]] int own_ranks() const { return needs_processes() ? 1 : ranks_; }

  // `rows` has `count` floats for each of them. The first row becomes the mean over all the ranks.
  void average(float* rows, size_t count) const;

 private:
  int ranks_;
  fs::path world_, ring_;
};

// Runs the same command again, once for each rank. Returns the exit status.
int start_ranks(const Request& request, const Training& training);

}  // namespace lab::capstone
