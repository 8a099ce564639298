// The sizes of a GPT-2, and where each of its parameters lies in one flat array.
//
// Gradients and the optimiser's moments are arrays of the same layout. A matrix of weights is
// outputs x inputs. All the matrices come before all the vectors, since only they are decayed.
#pragma once

#include <cstddef>

namespace lab::gpt2 {

// Offsets, in elements, of a layer norm's two vectors; and of a linear layer's matrix and vector.
struct Norm {
  size_t gain, bias;
};
struct Linear {
  size_t weights, bias;
  int inputs, outputs;
};

struct Layer {
  Norm attention_norm;
  Linear qkv, projection;  // a row of qkv's output is [3][heads][head_width]
  Norm mlp_norm;
  Linear up, down;
};

struct Layout {
  int layers, heads, width, vocabulary, context;

  [[nodiscard]] constexpr int head_width() const { return width / heads; }
  // The token table has further rows, all zero, so that whole tiles cover it. They are no tokens.
  [[nodiscard]] constexpr int padded_vocabulary() const { return (vocabulary + 127) / 128 * 128; }

  // It is also the matrix of the last linear layer, which has no bias.
  [[nodiscard]] static constexpr size_t token_table() { return 0; }
  [[nodiscard]] constexpr size_t position_table() const {
    return size_t(padded_vocabulary()) * width;
  }
  [[nodiscard]] constexpr Layer layer(int index) const {
    const size_t row = width, square = row * row;
    const size_t matrix = first_matrix_of(index), vector = first_vector_of(index);
    return {{vector, vector + row},
            {matrix, vector + 2 * row, width, 3 * width},
            {matrix + 3 * square, vector + 5 * row, width, width},
            {vector + 6 * row, vector + 7 * row},
            {matrix + 4 * square, vector + 8 * row, width, 4 * width},
            {matrix + 8 * square, vector + 12 * row, 4 * width, width}};
  }
  [[nodiscard]] constexpr Norm final_norm() const {
    return {first_vector_of(layers), first_vector_of(layers) + width};
  }

  [[nodiscard]] constexpr size_t in_matrices() const { return first_matrix_of(layers); }
  [[nodiscard]] constexpr size_t size() const { return final_norm().bias + width; }

 private:
  [[nodiscard]] constexpr size_t first_matrix_of(int index) const {
    return position_table() + (context + size_t{12} * width * index) * width;
  }
  [[nodiscard]] constexpr size_t first_vector_of(int index) const {
    return in_matrices() + size_t{13} * width * index;
  }
};

// AdamW's settings, in every kind of training here.
constexpr float kBeta1 = 0.9F, kBeta2 = 0.95F, kEpsilon = 1e-8F, kWeightDecay = 0.1F;

}  // namespace lab::gpt2
