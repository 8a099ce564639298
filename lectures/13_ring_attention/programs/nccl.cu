// Striped, overlapped ring attention with a process for each rank, over ncclSend and ncclRecv.
// lab: needs nccl, mpi
#include <random>

#include "../shard.cuh"
#include "ranks/world.cuh"

constexpr int kTokens = 1001, kHeads = 4, kD = 64;
constexpr size_t kWidth = kHeads * kD, kSize = kTokens * kWidth;
constexpr double kTolerance = 2e-5;  // for outputs below 1 and log-sum-exps below 10

// One rank's memory, loaded with its shard of `qkv`, which is all of q, then of k, then of v.
struct Holdings {
  Holdings(const float* qkv, Shard shard, size_t most, cudaStream_t stream)
      : q(most * kWidth),
        results(most * (kWidth + kHeads)),
        buffers(4 * most * kWidth),
        own{shard, kHeads, kD, q.data(), results.data(), results.data() + most * kWidth} {
    take_shard(q.data(), qkv, shard, kWidth, stream);
    take_shard(visitors(0), qkv + kSize, shard, kWidth, stream);
    take_shard(visitors(0) + shard.count * kWidth, qkv + 2 * kSize, shard, kWidth, stream);
  }
  [[nodiscard]] float* visitors(int step) const {
    return buffers.data() + step % 2 * (buffers.size() / 2);
  }

  lab::DeviceArray<float> q, results, buffers;
  Resident own;
};

void run_ring(const lab::World& world, const Holdings& mine, cudaStream_t compute,
              cudaStream_t network) {
  const int size = world.size(), next = (world.rank() + 1) % size,
            last = (world.rank() + size - 1) % size;
  auto visiting = [&](int step) {
    return striped(kTokens, size, (world.rank() - step + size) % size);
  };
  for (int step = 0; step < size; ++step) {
    if (step == size / 2) world.die_if_asked();
    if (step + 1 < size) {
      // In a group, the two start together. One by one, every rank would wait in its send.
      lab::check(ncclGroupStart());
      lab::check(ncclSend(mine.visitors(step), 2 * visiting(step).count * kWidth, ncclFloat, next,
                          world.comm(), network));
      lab::check(ncclRecv(mine.visitors(step + 1), 2 * visiting(step + 1).count * kWidth, ncclFloat,
                          last, world.comm(), network));
      lab::check(ncclGroupEnd());
    }
    attend_step(mine.own, mine.visitors(step), visiting(step), step, compute);
    world.wait(network);
    world.wait(compute);
  }
}

// The largest difference over this rank's tokens, in the output or the lse. NaN counts as infinite.
double difference(const Holdings& mine, const Holdings& alone) {
  std::vector<float> got = mine.results.to_host(), wanted = alone.results.to_host();
  double most = 0;
  auto compare = [&](size_t got_at, size_t wanted_at, size_t width) {
    for (size_t i = 0; i < mine.own.shard.count * width; ++i) {
      size_t token = mine.own.shard.position(int(i / width));
      double gap = std::abs(got[got_at + i] - wanted[wanted_at + token * width + i % width]);
      most = std::isnan(gap) ? INFINITY : std::max(most, gap);
    }
  };
  compare(0, 0, kWidth);
  compare(mine.q.size(), kSize, kHeads);
  return most;
}

int main(int argc, char** argv) {
  return lab::World::run(argc, argv, [](const lab::World& world) {
    // Every process makes the whole input, only so that it can check its part against one rank.
    std::mt19937 random(1);
    std::vector<float> values(3 * kSize);
    for (float& value : values) value = float(random() >> 8) / (1 << 23) - 1;
    lab::DeviceArray<float> qkv(values);
    lab::check(cudaDeviceSynchronize());
    cudaStream_t compute, network;
    for (cudaStream_t* stream : {&compute, &network})
      lab::check(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));

    Shard whole = striped(kTokens, 1, 0), shard = striped(kTokens, world.size(), world.rank());
    Holdings alone(qkv.data(), whole, kTokens, compute);
    Holdings mine(qkv.data(), shard, striped(kTokens, world.size(), 0).count, compute);
    attend_step(alone.own, alone.visitors(0), whole, 0, compute);
    world.wait(compute);
    run_ring(world, mine, compute, network);
    lab::check(cudaGetLastError());

    double most = world.largest(difference(mine, alone));
    if (world.rank() == 0)
      printf("%d processes, %d tokens: output and lse within %.1e of one rank's\n", world.size(),
             kTokens, most);
    return most <= kTolerance;
  });
}
