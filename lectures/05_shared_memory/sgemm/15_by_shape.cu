// Look at the shape, and then choose.
//
// Large tiles have the faster loop, but small ones hang less far over the edges, and leave smaller
// pieces. Sharing fills the last wave, but has a price. Two questions settle it,
// once it is known whether b is worth padding.
//
// lab: needs sm_80
#include "shares.cuh"

constexpr double kSmallTilesCost = 1.05;  // their time for the same area, against large ones'
constexpr int kSharingCost = 8;           // writing and adding the pieces, in steps
constexpr int kRowsWorthPadding = 384;    // with fewer, a copy of b costs more than it saves

template <class Tile>
int count_tiles(int m, int n) {
  return tiles_in(m, Tile::kHeight) * tiles_in(n, Tile::kWidth);
}

// Share the last wave if the average SM would idle through more steps than sharing costs; and then
// among no more blocks than can each have that many.
template <class Tile>
void launch(const Inputs& in, float* c, int sms) {
  int tiles = count_tiles<Tile>(in.m, in.n), steps = tiles_in(in.k, kDepth);
  double busy = double(tiles) * steps / sms, idle = double(tiles_in(tiles, sms)) * steps - busy;
  int blocks_on_sm = int(std::clamp<double>(busy / kSharingCost, 1, +Tile::kResident));
  launch_shares<Tile>(in, c, idle > kSharingCost ? blocks_on_sm * sms : tiles);
}

// Take large tiles if most SMs get one, and the edges do not waste more than the loop gains.
void solve(const float* a, const float* b, float* c, int m, int k, int n) {
  int sms = lab::multiprocessors();
  if (n % 4 != 0 && m < kRowsWorthPadding) return launch<LooseTile>({a, b, m, k, n, 1}, c, sms);
  const Inputs in(a, b, m, k, n);
  int large = count_tiles<LargeTile>(m, n), small = count_tiles<SmallTile>(m, n);
  if (4 * large >= 3 * sms && 4 * large <= kSmallTilesCost * small) {  // four small make one large
    launch<LargeTile>(in, c, sms);
  } else {
    launch<SmallTile>(in, c, sms);
  }
}
