// A sequence spread over a ring of ranks. Queries stay put; keys and values go round.
#pragma once

#include "ranks/ranks.cuh"
#include "shard.cuh"

class Ring {
 public:
  // Hands each rank its shard. In a real model the rank would have computed it, and no card would
  // ever hold the whole sequence.
  Ring(lab::Ranks& ranks, Sharding sharding, const float* q, const float* k, const float* v,
       int tokens, int heads, int d)
      : ranks_(ranks), width_(size_t(heads) * d) {
    size_t most = sharding(tokens, ranks.size(), 0).count;
    auto own_q = ranks.allocate<float>(most * width_), out = ranks.allocate<float>(most * width_);
    auto lse = ranks.allocate<float>(most * heads);
    for (auto& buffer : visitors_) buffer = ranks.allocate<float>(2 * most * width_);
    for (int r = 0; r < ranks.size(); ++r) {
      Shard shard = sharding(tokens, ranks.size(), r);
      residents_[r] = {shard, heads, d, own_q[r], out[r], lse[r]};
      take_shard(own_q[r], q, shard, width_, ranks.stream(r));
      take_shard(visitors_[0][r], k, shard, width_, ranks.stream(r));
      take_shard(visitors_[0][r] + shard.count * width_, v, shard, width_, ranks.stream(r));
    }
  }

  // Every rank attends to the shard that is visiting it at this step.
  void attend(int step) {
    for (int r = 0; r < ranks_.size(); ++r)
      attend_step(residents_[r], visitors_[step % 2][r], visiting(r, step), step, ranks_.stream(r));
  }

  // Every rank sends that shard on, into the next rank's other buffer, unless it has been all
  // round.
  void send_on(int step) {
    for (int r = 0; r < ranks_.size() && step + 1 < ranks_.size(); ++r) {
      int next = ranks_.wrap(r + 1);
      ranks_.send(r, visitors_[step % 2][r], next, visitors_[(step + 1) % 2][next],
                  2 * visiting(r, step).count * width_);
    }
  }

  void collect(float* out, float* lse) {
    for (int r = 0; r < ranks_.size(); ++r) {
      const Resident& own = residents_[r];
      return_shard(out, own.out, own.shard, width_, ranks_.stream(r));
      return_shard(lse, own.lse, own.shard, own.heads, ranks_.stream(r));
    }
  }

 private:
  [[nodiscard]] Shard visiting(int rank, int step) const {
    return residents_[ranks_.wrap(rank - step)].shard;
  }

  lab::Ranks& ranks_;
  size_t width_;
  Resident residents_[lab::kMostRanks] = {};
  lab::PerRank<float> visitors_[2] = {};
};
