// Optimise: a causal ring in which the last rank does most of the work.
//
// owner() says which rank holds a token, and token i costs i + 1 scores. Bring
// the busiest rank to within 5% of the mean, for 1,000 tokens or more on 1 to 8
// ranks. Striping is ruled out, because the fast kernel wants long runs: a rank
// may hold at most two runs of consecutive tokens, and at most two tokens more
// than an even share.

int owner(int token, int tokens, int ranks) {
  // TODO: pair each cheap token with a dear one.
  return int(long(token) * ranks / tokens);
}
