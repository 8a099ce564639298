// Which tile of queries a block takes.
#pragma once

#include "attention.cuh"

struct Work {
  int head;
  int first_query;  // negative in a head's short tile, whose rows below 0 are never stored
  int key_tiles;
};

// Causal tiles are unequal, so the longest go first and the short ones fill the gaps at the end.
// But blocks that run together should share their keys in L2, so that holds only within a group of
// heads. Tiles are cut from the last query backwards, which leaves the partial one the cheapest.
template <int kQueries, int kKeys, class T>
__device__ Work work_at(const Attention<T>& all, int index) {
  constexpr int kCachedBytes = 16 << 20;
  int tiles = tiles_in(all.queries, kQueries);
  int group = min(all.heads, max(1, kCachedBytes / (2 * all.d * int(sizeof(T))) / all.keys));
  int first_head = index / (group * tiles) * group, within = index % (group * tiles);
  int heads = min(group, all.heads - first_head);
  int end = 64 * tiles_in(all.queries, 64) - within / heads * kQueries;
  return {first_head + within % heads, end - kQueries, tiles_in(all.keys_seen_by(end - 1), kKeys)};
}
