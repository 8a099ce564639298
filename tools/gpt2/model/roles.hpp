// The two things that a model does. Both are done by the exercises, and again by the top rungs.
#pragma once

#include <memory>

#include "gpt2/data/weights.hpp"

namespace lab::capstone {

class Speaker {
 public:
  virtual ~Speaker() = default;

  // Reads the next tokens of one text, and scores every token that could follow them.
  virtual Matrix logits_after(const std::vector<int>& tokens) = 0;
};

// `count` sequences of `length` tokens, and the token that came after each.
struct Batch {
  Indices tokens, targets;
  int count, length;
};

class Learner {
 public:
  virtual ~Learner() = default;

  // Writes each token's loss, and the gradient of their mean.
  virtual void find_gradients(const Batch& batch, float* gradients, Matrix losses) = 0;
  // A step of AdamW. The first is step 1.
  virtual void update(float* gradients, float rate, int step) = 0;
};

class Kernels;
std::unique_ptr<Speaker> speaker_from(Kernels& kernels, const Layout& layout, float* parameters);
std::unique_ptr<Learner> learner_from(Kernels& kernels, const Layout& layout, float* parameters,
                                      const Batch& batch);

}  // namespace lab::capstone
