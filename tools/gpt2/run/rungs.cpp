#include "gpt2/run/rungs.hpp"

#include "check/staged_call.hpp"
#include "gpt2/data/loops.hpp"
#include "platform/library.hpp"

namespace lab::capstone {
namespace {

class RungSpeaker : public Speaker {
 public:
  RungSpeaker(const fs::path& module, Memory& memory, const Layout& layout,
              const std::vector<float>& values)
      : module_(module),
        layout_(layout),
        parameters_(memory.holding(in_bf16(values))),
        cache_(memory.allocate<Bf16>(size_t{2} * layout.layers * layout.context * layout.width)),
        logits_(memory.matrix(1, layout.vocabulary)) {}

  Matrix logits_after(const std::vector<int>& tokens) override {
    for (const int token : tokens) {
      module_.call(parameters_, cache_, logits_.data, token, position_++, layout_.layers,
                   layout_.heads, layout_.width, layout_.vocabulary, layout_.context);
    }
    return logits_;
  }

 private:
  Module module_;
  Layout layout_;
  Bf16 *parameters_, *cache_;
  Matrix logits_;
  int position_ = 0;
};

// Through step_halves.cuh.in, so that ranks can meet between the two.
class RungLearner : public Learner {
 public:
  RungLearner(const fs::path& module, Memory& memory, const Layout& layout,
              const std::vector<float>& values, float* parameters)
      : first_half_(Library(module).function<Module::Entry>("lab_find_gradients")),
        second_half_(Library(module).function<Module::Entry>("lab_update")),
        layout_(layout),
        parameters_(parameters),
        rounded_(memory.holding(in_bf16(values))),
        means_(memory.allocate<float>(layout.size())),
        squares_(memory.allocate<float>(layout.size())) {
    memory.clear(means_, layout.size());
    memory.clear(squares_, layout.size());
  }

  void find_gradients(const Batch& batch, float* gradients, Matrix losses) override {
    first_half_.call(batch.tokens.data, batch.targets.data, parameters_, rounded_, gradients,
                     losses.data, batch.count, batch.length, layout_);
  }

  void update(float* gradients, float rate, int step) override {
    second_half_.call(parameters_, rounded_, gradients, means_, squares_, layout_, rate, step);
  }

 private:
  Module first_half_, second_half_;
  Layout layout_;
  float* parameters_;
  Bf16* rounded_;
  float *means_, *squares_;
};

}  // namespace

std::unique_ptr<Speaker> speaker_from_rung(const fs::path& module, Memory& memory,
                                           const Layout& layout, const std::vector<float>& values) {
  return std::make_unique<RungSpeaker>(module, memory, layout, values);
}

std::unique_ptr<Learner> learner_from_rung(const fs::path& module, Memory& memory,
                                           const Layout& layout, const std::vector<float>& values,
                                           float* parameters) {
  return std::make_unique<RungLearner>(module, memory, layout, values, parameters);
}

}  // namespace lab::capstone
