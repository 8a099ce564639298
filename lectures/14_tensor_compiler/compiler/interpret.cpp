#include "interpret.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace micro {
namespace {

using Threads = std::vector<int>;  // those that are running, in order

class BlockInterpreter {
 public:
  BlockInterpreter(const Kernel& kernel, const std::vector<Values>& inputs, int block,
                   Interpretation& result)
      : kernel_(kernel),
        inputs_(inputs),
        block_(block),
        result_(result),
        registers_(kernel.types.size(), Values(kernel.threads)) {}

  void run(const std::vector<Instruction>& body, const Threads& threads) {
    if (threads.empty()) return;
    for (const Instruction& one : body) {
      switch (one.op) {
        case Op::Range: run_range(one, threads); break;
        case Op::If:
          run(one.body, where(threads, [&](int t) { return at(one.operands[0], t) != 0; }));
          break;
        case Op::Shared: shared_.try_emplace(one.results[0].id, size_t(one.number), NAN); break;
        case Op::Barrier: require_whole(threads, kernel_.threads); break;
        case Op::WarpReduce: reduce(one, threads, 32); break;
        case Op::BlockReduce: reduce(one, threads, kernel_.threads); break;
        default:
          for (const int t : threads) step(one, t);
      }
    }
  }

 private:
  double& at(Value value, int t) { return registers_[value.id][t]; }

  static Threads where(Threads threads, const std::function<bool(int)>& test) {
    std::erase_if(threads, std::not_fn(test));
    return threads;
  }

  double apply(Function function, Type type, double a, double b) {
    if (type == Type::Int && function == Function::Div && b == 0)
      throw Error(kernel_.name + " divides an integer by zero");
    result_.flops += type == Type::F32 ? 1 : 0;
    return round_to(type, info_of(function).exact(a, b));
  }

  void run_range(const Instruction& one, Threads threads) {
    const Value index = one.results[0];
    for (const int t : threads) at(index, t) = at(one.operands[0], t);
    const auto goes_on = [&](int t) { return at(index, t) < at(one.operands[1], t); };
    while (!(threads = where(threads, goes_on)).empty()) {
      run(one.body, threads);
      for (const int t : threads) at(index, t) += one.number;
    }
  }

  void require_whole(const Threads& threads, int group) const {
    for (size_t i = 0; i < threads.size(); i += group) {
      const size_t last = i + group - 1;
      if (threads[i] % group != 0 || last >= threads.size() ||
          threads[last] != threads[i] + group - 1)
        throw Error(fmt::format("in {}, only some of {} threads reach a barrier or a reduction",
                                kernel_.name, group));
    }
  }

  void reduce(const Instruction& one, const Threads& threads, int group) {
    require_whole(threads, group);
    for (size_t i = 0; i < threads.size(); i += group) {
      const double* values = &at(one.operands[0], threads[i]);
      const double total =
          std::accumulate(values + 1, values + group, *values,
                          [&](double a, double b) { return apply(one.function, Type::F32, a, b); });
      std::fill_n(&at(one.results[0], threads[i]), group, total);
    }
  }

  // The flat index of a load's or a store's first element.
  size_t access(const Instruction& one, int t, size_t lanes) {
    const Array& array = kernel_.arrays[one.array];
    const double row = at(one.operands[0], t), column = at(one.operands[1], t);
    const bool inside = row >= 0 && row < array.rows && column >= 0 && column < array.cols;
    if (!inside || size_t(column) % lanes != 0) {
      throw Error(fmt::format("in {}, thread {} of block {} is {} at {}[{}, {}], of {}",
                              kernel_.name, t, block_, inside ? "misaligned" : "out of bounds",
                              array.name, row, column, array.describe()));
    }
    result_.bytes += lanes * size_of(array.type);
    return size_t(row) * array.cols + size_t(column);
  }

  void load(const Instruction& one, int t) {
    const bool masked = one.operands.size() > 2 && at(one.operands[2], t) == 0;
    size_t index = masked ? 0 : access(one, t, one.results.size());
    for (const Value lane : one.results) at(lane, t) = masked ? 0 : inputs_[one.array][index++];
  }

  void store(const Instruction& one, int t) {
    size_t index = access(one, t, one.operands.size() - 2);
    for (size_t i = 2; i < one.operands.size(); ++i)
      result_.output[index++] = round_to(kernel_.arrays.back().type, at(one.operands[i], t));
  }

  double& shared_element(const Instruction& one, int t) {
    Values& array = shared_.at(one.operands[0].id);
    const double index = at(one.operands[1], t);
    if (index < 0 || index >= double(array.size())) {
      throw Error(fmt::format("in {}, thread {} is out of bounds at {} in a shared array of {}",
                              kernel_.name, t, index, array.size()));
    }
    return array[size_t(index)];
  }

  void step(const Instruction& one, int t) {
    const auto in = [&](size_t i) -> double& { return at(one.operands[i], t); };
    const auto give = [&](double value) { at(one.results[0], t) = value; };
    switch (one.op) {
      case Op::Constant:
      case Op::Accumulator: return give(one.number);
      case Op::Thread: return give(t);
      case Op::Block: return give(block_);
      case Op::Apply:
        return give(apply(one.function, kernel_.types[one.operands[0].id], in(0),
                          in(one.operands.size() - 1)));
      case Op::Select: return give(in(0) != 0 ? in(1) : in(2));
      case Op::Load: return load(one, t);
      case Op::Store: return store(one, t);
      case Op::Read: return give(in(0));
      case Op::SharedLoad: return give(shared_element(one, t));
      case Op::SharedStore: shared_element(one, t) = in(2); return;
      case Op::Accumulate: in(0) = apply(one.function, Type::F32, in(0), in(1)); return;
      default: throw Error("an instruction is of no known kind");
    }
  }

  const Kernel& kernel_;
  const std::vector<Values>& inputs_;
  int block_;
  Interpretation& result_;
  std::vector<Values> registers_;  // by value, then by thread
  std::map<size_t, Values> shared_;
};

}  // namespace

Interpretation interpret(const Kernel& kernel, const std::vector<Values>& inputs) {
  if (inputs.size() + 1 != kernel.arrays.size())
    throw Error(fmt::format("{} takes {} inputs, not {}", kernel.name, kernel.arrays.size() - 1,
                            inputs.size()));
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Array& array = kernel.arrays[i];
    if (inputs[i].size() != array.count())
      throw Error(fmt::format("`{}` is {}, but has {} values", array.name, array.describe(),
                              inputs[i].size()));
  }
  Interpretation result{Values(kernel.arrays.back().count(), NAN)};
  Threads all(kernel.threads);
  std::iota(all.begin(), all.end(), 0);
  for (int block = 0; block < kernel.blocks; ++block)
    BlockInterpreter(kernel, inputs, block, result).run(kernel.body, all);
  return result;
}

}  // namespace micro
