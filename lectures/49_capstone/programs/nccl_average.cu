// `--ranks` with a process for each: lecture 17's World joins them, and NCCL averages the
// gradients.
// lab: needs nccl, mpi
#include "ranks/world.cuh"

static const lab::World* joined = nullptr;

#pragma GCC visibility push(default)

// Runs `body` as one rank, on that rank's card.
extern "C" void lab_join_world(void (*body)(void* context, int rank, int size),
                               void* context) noexcept {
  char name[] = "lab", *words[] = {name, nullptr};
  lab::World::run(1, words, [&](const lab::World& world) {
    joined = &world;
    body(context, world.rank(), world.size());
    return true;
  });
}

// A failure ends every rank.
extern "C" void lab_average(float* values, size_t n) noexcept {
  lab::check(
      ncclAllReduce(values, values, n, ncclFloat, ncclAvg, joined->comm(), cudaStreamPerThread));
  joined->wait(cudaStreamPerThread);
}

#pragma GCC visibility pop
