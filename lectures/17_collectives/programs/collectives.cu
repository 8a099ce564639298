// Runs each collective, shows who holds what afterwards, and checks it against its definition.
// lab: needs 8 devices
#include "../collectives.cuh"

#include <cstdio>
#include <functional>

using Rows = std::vector<std::vector<float>>;  // what each rank holds

float start_value(int rank, size_t i) { return float(10 * (rank + 1) + i); }

std::vector<float> download(lab::Ranks& ranks, int rank, const float* from, size_t count) {
  std::vector<float> values(count);
  ranks.copy(rank, values.data(), from, count);
  lab::check(cudaStreamSynchronize(ranks.stream(rank)));
  return values;
}

struct Collective {
  const char* name;
  std::function<void(lab::Ranks&, Arrays, size_t)> run;
  std::function<lab::Piece(int rank)> result;      // where a rank's result is
  std::function<float(int rank, size_t i)> value;  // and what belongs at index i
};

std::vector<Collective> all_collectives(int size, size_t n, Arrays& room) {
  auto own = [=](int rank) { return lab::piece_of(n, size, rank); };
  auto whole = [=](int) { return lab::Piece{0, n}; };
  auto at_root = [=](int rank) { return lab::Piece{0, rank == 0 ? n : 0}; };
  auto roots = [](int, size_t i) { return start_value(0, i); };
  auto sum = [=](int, size_t i) { return float(5 * size * (size + 1) + size * i); };
  auto owners = [=](int, size_t i) {
    int owner = 0;
    while (i >= own(owner).first + own(owner).count) ++owner;
    return start_value(owner, i);
  };
  auto transposed = [=](int rank, size_t i) {
    return start_value(int(i / own(rank).count), own(rank).first + i % own(rank).count);
  };
  return {
      {"before", [](auto&, Arrays, size_t) {}, whole, start_value},
      {"broadcast", broadcast, whole, roots},
      {"reduce", reduce, at_root, sum},
      {"scatter", scatter, own, roots},
      {"gather", gather, at_root, owners},
      {"all-gather", all_gather, whole, owners},
      {"reduce-scatter",
       [&](auto& ranks, Arrays data, size_t length) { reduce_scatter(ranks, data, length, room); },
       own, sum},
      {"all-to-all",
       [&](lab::Ranks& ranks, Arrays data, size_t length) {
         all_to_all(ranks, data, length, room);
         for (int r = 0; r < ranks.size(); ++r)
           ranks.copy(r, data[r], room[r],
                      ranks.size() * lab::piece_of(length, ranks.size(), r).count);
       },
       [=](int rank) {
         return lab::Piece{0, size * own(rank).count};
       },
       transposed},
  };
}

// A dot stands for an element that is no part of the result. Four ranks of four fit the screen.
void show(const char* name, const Rows& results, const Collective& collective, size_t n) {
  printf("%-14s", name);
  for (int r = 0; r < std::min<int>(int(results.size()), 64 / (4 * int(n))); ++r) {
    auto [first, count] = collective.result(r);
    printf("|");
    for (size_t i = 0; i < n; ++i) {
      const char* gap = i + 1 < n ? " " : "";
      if (i >= first && i < first + count) {
        printf("%3.0f%s", results[r][i - first], gap);
      } else {
        printf("  .%s", gap);
      }
    }
  }
  printf("\n");
}

bool try_all(int size, size_t n, bool shown) {
  static lab::Ranks ranks;
  Arrays room;
  bool right = true;
  for (const Collective& collective : all_collectives(size, n, room)) {
    ranks.begin(size);
    Arrays data = ranks.allocate<float>(n + size);
    room = ranks.allocate<float>(n + size);
    std::vector<float> values(n);
    for (int r = 0; r < size; ++r) {
      for (size_t i = 0; i < n; ++i) values[i] = start_value(r, i);
      ranks.copy(r, data[r], values.data(), n);
    }
    collective.run(ranks, data, n);
    Rows results;
    size_t wrong = 0;
    for (int r = 0; r < size; ++r) {
      auto [first, count] = collective.result(r);
      results.push_back(download(ranks, r, data[r] + first, count));
      for (size_t i = 0; i < count; ++i) wrong += results[r][i] != collective.value(r, first + i);
    }
    ranks.end();
    lab::check(cudaGetLastError());
    if (shown) show(collective.name, results, collective, n);
    if (wrong > 0) printf("%s is WRONG in %zu places, with n = %zu\n", collective.name, wrong, n);
    right &= wrong == 0;
  }
  return right;
}

int main(int argc, char** argv) {
  bool right = true;
  for (int size : lab::rank_counts(argc, argv)) {
    int shown = std::min(size, 16 / size);
    printf("%d rank%s", size, size == 1 ? "" : "s");
    if (shown < size) printf(", of which the first %d are shown", shown);
    printf("; element i of rank r starts as 10 (r + 1) + i\n");
    right &= try_all(size, size, true);
    for (size_t n : {3, 67}) right &= try_all(size, n, false);
  }
  return right ? 0 : 1;
}
