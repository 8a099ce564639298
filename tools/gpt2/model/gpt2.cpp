// GPT-2. Each call on `run` is one exercise's `solve`.
#include <numeric>

#include "gpt2/kernels/kernels.hpp"
#include "gpt2/model/roles.hpp"

namespace lab::capstone {
namespace {

struct Gpt2 : Speaker {
  Matrix forward(Indices tokens, const Places& places) {
    const int count = tokens.count;
    const Matrix x = stream.top(count), normed = narrow.top(count), branch = other.top(count),
                 qkv = triple.top(count), hidden = wide.top(count);

    run.embed(tokens, places.positions, model.tables, x);
    for (size_t layer = 0; const BlockWeights& block : model.blocks) {
      const Cache& cache = caches[layer++];
      run.layer_norm(x, block.attention_norm, normed);
      run.linear(normed, block.qkv, qkv);
      run.append(qkv, places, cache);
      run.attend_to_cache(qkv, places, cache, normed);
      run.linear(normed, block.projection, branch);
      run.add(branch, x);

      run.layer_norm(x, block.mlp_norm, normed);
      run.linear(normed, block.up, hidden, Activation::Gelu);
      run.linear(hidden, block.down, branch);
      run.add(branch, x);
    }
    run.layer_norm(x, model.final_norm, normed);
    run.linear(normed.bottom(1), model.unembed, logits);  // only the last token has a say
    return logits;
  }

  Matrix logits_after(const std::vector<int>& tokens) override {
    const int count = int(tokens.size());
    const Indices positions{memory.upload(counting(length, count), new_positions), count};
    length += count;
    return forward({memory.upload(tokens, new_tokens), count},
                   {{sequences, count}, positions, {table, pages}, length});
  }

  Gpt2(Kernels& kernels, const Layout& layout, float* parameters)
      : run(kernels), size(layout), model(layout, parameters) {
    const auto room = [&] {
      return memory.matrix(pages * size.heads * Cache::kPage, size.head_width());
    };
    while (caches.size() < model.blocks.size()) caches.push_back({room(), room()});
  }

  static std::vector<int> counting(int first, int count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
  }

  Kernels& run;
  Memory& memory = run.memory();
  const Layout size;
  const Weights model;

  // There is one sequence, number 0, and its pages lie in order.
  int length = 0, pages = (size.context + Cache::kPage - 1) / Cache::kPage;
  std::vector<Cache> caches;
  int* table = memory.holding(counting(0, pages));
  int* sequences = memory.holding(std::vector<int>(size.context, 0));

  // Room for a prompt that fills the context.
  int* new_tokens = memory.allocate<int>(size.context);
  int* new_positions = memory.allocate<int>(size.context);
  const Matrix stream = memory.matrix(size.context, size.width);
  const Matrix narrow = memory.matrix(size.context, size.width);
  const Matrix other = memory.matrix(size.context, size.width);
  const Matrix triple = memory.matrix(size.context, 3 * size.width);
  const Matrix wide = memory.matrix(size.context, 4 * size.width);
  const Matrix logits = memory.matrix(1, size.vocabulary);
};

}  // namespace

std::unique_ptr<Speaker> speaker_from(Kernels& kernels, const Layout& layout, float* parameters) {
  return std::make_unique<Gpt2>(kernels, layout, parameters);
}

}  // namespace lab::capstone
