// What this lecture's rubrics share: a problem around a collective that works in place.
#pragma once

#include "check/problem.hpp"
#include "ranks/piece.hpp"

namespace lab::rubric {

struct Allowance {
  bool neighbours_only = false;
  int64_t rounds = INT32_MAX, link_bytes = INT32_MAX, total_bytes = INT32_MAX;
};

// What belongs at index i on a rank afterwards, given every rank's array before.
using Definition =
    std::function<Expected(std::span<const float> before, int ranks, size_t n, int rank, size_t i)>;

// The data of a case on which the limits are held to.
inline const std::string kCounted = "counting messages";

inline Expected anything() { return {0, HUGE_VAL}; }

inline bool piece_holds(size_t n, int ranks, int rank, size_t i) {
  const Piece piece = piece_of(n, ranks, rank);
  return i >= piece.first && i < piece.first + piece.count;
}

// Runs the file's `function`(ranks, data, n). None of these collectives can be done in fewer than
// (ranks - 1) * n floats of messages, so sending less means that data went some other way.
inline Problem collective_problem(
    const std::string& function, const Definition& definition,
    const std::function<Allowance(int64_t ranks, int64_t n)>& limits_at) {
  const std::string signature =
      "void solve(const float* in, float* out, int* unsent, int* astray, int* extra_rounds, "
      "int* extra_on_link, int* extra_in_all, int size, size_t n, int rounds, int link, int total)";
  const auto make = [=](const Case& one, Random& random) {
    const int64_t ranks = one.shape[0], n = one.shape[1];
    const Allowance limits = one.data == kCounted ? limits_at(ranks, n) : Allowance();
    const auto none = [](size_t) { return exactly(0); };
    Call call;
    const auto in = call.input("in", random.integers(ranks * n, 100'000));
    call.output<float>("data", {ranks, n},
                       [=](size_t i) { return definition(in, int(ranks), n, int(i / n), i % n); });
    call.output<int>("bytes that bypassed send()", {1}, none);
    call.output<int>("bytes not to a neighbour", {1},
                     [=](size_t) { return limits.neighbours_only ? exactly(0) : anything(); });
    call.output<int>("rounds over the budget", {1}, none);
    call.output<int>("link bytes over the budget", {1}, none);
    call.output<int>("total bytes over the budget", {1}, none);
    call.scalar<int>("ranks", ranks);
    call.scalar<size_t>("n", n);
    for (const int64_t most : {limits.rounds, limits.link_bytes, limits.total_bytes})
      call.scalar<int>("budget", most);
    return call;
  };
  const std::string driver = signature + R"( {
  static lab::Ranks ranks;
  ranks.begin(size);
  const lab::PerRank<float> data = ranks.allocate<float>(n);
  for (int r = 0; r < size; ++r) ranks.copy(r, data[r], in + r * n, n);
  )" + function + R"((ranks, data, n);
  const lab::Traffic& traffic = ranks.traffic();
  long sent = 0, far = 0;
  for (int r = 0; r < size; ++r) {
    ranks.copy(r, out + r * n, data[r], n);
    sent += traffic.sent_by(r);
    for (int gap = 2; gap < size - 1; ++gap) far += traffic.bytes[r][ranks.wrap(r + gap)];
  }
  ranks.end();
  const auto report = [](int* to, long excess) {
    const int value = excess > 0 ? int(excess) : 0;
    cudaMemcpy(to, &value, sizeof value, cudaMemcpyHostToDevice);
  };
  report(unsent, long(sizeof(float) * n) * (size - 1) - sent);
  report(astray, far);
  report(extra_rounds, long(traffic.rounds) - rounds);
  report(extra_on_link, long(traffic.busiest_link()) - link);
  report(extra_in_all, sent - total);
}
)";
  return {.name = function,
          .signature = signature,
          .dimensions = {"ranks", "n"},
          .make = make,
          .driver = driver};
}

// A broadcast from rank 0.
inline Expected first_ranks_array(std::span<const float> before, int, size_t, int, size_t i) {
  return exactly(before[i]);
}

}  // namespace lab::rubric
