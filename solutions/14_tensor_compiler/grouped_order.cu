// Grouped tile order, with a short last group.
//
// Every group before a program's own is full, so plain division finds its group. Within that, the
// column height is what is left of the rows, if that is less than `group`.

__global__ void number_tiles(int* order, int down, int across, int group) {
  int program = blockIdx.x;
  int first_row = program / (group * across) * group;
  int height = min(group, down - first_row);
  int within = program - first_row * across;
  order[(first_row + within % height) * across + within / height] = program;
}

void solve(int* order, int down, int across, int group) {
  number_tiles<<<down * across, 1>>>(order, down, across, group);
}
