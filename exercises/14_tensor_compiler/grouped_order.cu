// Write: grouped tile order, for any number of rows.
//
// There are down x across tiles, and a program for each. Programs go down
// `group` rows before they step across, and finish those rows before the next.
// The last group may be short. Each program writes its number to its tile in
// `order`. For 5 x 3 tiles in groups of 3:
//
//      0  3  6
//      1  4  7
//      2  5  8
//      9 11 13
//     10 12 14

__global__ void number_tiles(int* order, int down, int across, int group) {
  // TODO: work out the tile of program blockIdx.x.
}

void solve(int* order, int down, int across, int group) {
  number_tiles<<<down * across, 1>>>(order, down, across, group);
}
