// Zigzag: cut the sequence into 2N runs, and deal them out forwards and then backwards.

int owner(int token, int tokens, int ranks) {
  // A rank gets run r and run 2N - 1 - r, whose costs add up to the same for every r.
  int run = int(long(token) * 2 * ranks / tokens);
  if (run < ranks) return run;
  return 2 * ranks - 1 - run;
}
