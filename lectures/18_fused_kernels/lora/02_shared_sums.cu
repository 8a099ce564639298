// Add both wide products into the same registers.
//
// A sum of two products is one product with a longer inner dimension, so the adapter costs the tile
// one more step, and its result never exists. The scale moves to where there is least to scale.
// The narrow product keeps its own launch: every tile of a row needs it, and would repeat it.
#include "../product.cuh"
#include "../scratch.cuh"

__global__ void both_products(const float* x, const float* w, const float* narrow, const float* b,
                              float* out, int tokens, int inputs, int outputs, int rank) {
  TileSums tile{tokens, outputs};
  tile.add_product(x, w, inputs);
  tile.add_product(narrow, b, rank);
  tile.store(out, Times{1});
}

void solve(const float* x, const float* w, const float* a, const float* b, float* out, float scale,
           int tokens, int inputs, int outputs, int rank) {
  float* narrow = scratch(size_t(tokens) * rank);
  product(x, a, narrow, tokens, inputs, rank, Times{scale});
  both_products<<<tiles_for(tokens, outputs), kTileThreads>>>(x, w, narrow, b, out, tokens, inputs,
                                                              outputs, rank);
}
