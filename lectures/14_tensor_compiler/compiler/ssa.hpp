// A kernel as one thread sees it, in static single assignment form: each value is made once, by
// one instruction. Only accumulators and memory change. The lowering writes it, and so can you.
#pragma once

#include <functional>
#include <optional>

#include "scalar.hpp"

namespace micro {

struct Value {
  size_t id;
};

// clang-format off
enum class Op {
  Constant, Thread, Block, Apply, Select, Load, Store, Range, If, Accumulator, Accumulate, Read,
  Shared, SharedLoad, SharedStore, Barrier, WarpReduce, BlockReduce
};
// clang-format on

// Its operands are in the order in which the Builder's function takes them.
struct Instruction {
  Op op;
  std::vector<Value> operands = {}, results = {};
  Function function = Function::Add;   // of Apply, Accumulator, Accumulate and the reductions
  double number = 0;                   // a constant; a range's step; a shared array's length
  size_t array = 0;                    // of Load and Store
  std::vector<Instruction> body = {};  // of Range and If
};

struct Kernel {
  std::string name;
  std::vector<Array> arrays;  // the last is the output
  int blocks, threads;
  std::vector<Type> types = {};  // of each value
  std::vector<Instruction> body = {};
};

std::string print(const Kernel& kernel);

// Each function checks the types of its operands, and that they are still in scope.
class Builder {
 public:
  // `threads` is a whole number of warps.
  Builder(std::string name, std::vector<Array> arrays, int64_t blocks, int threads);

  Value integer(int number);
  Value real(double number);
  Value thread();
  Value block();
  Value apply(Function function, const std::vector<Value>& operands);
  Value select(Value condition, Value yes, Value no);

  // `lanes` is 1, or 4 for one wide access, where the column and the array's width are multiples
  // of 4. Where `mask` is false, a load touches nothing and gives 0.
  std::vector<Value> load(size_t array, Value row, Value column, int lanes = 1,
                          std::optional<Value> mask = {});
  void store(Value row, Value column, const std::vector<Value>& lanes);  // to the output

  void range(Value start, Value stop, int step, const std::function<void(Value)>& body);
  void when(Value condition, const std::function<void()>& body);

  // A running sum, maximum or minimum, which starts from nothing.
  Value accumulator(Function function);
  void accumulate(Value accumulator, Value value);
  Value read(Value accumulator);

  Value shared(int length);
  Value shared_load(Value array, Value index);
  void shared_store(Value array, Value index, Value value);
  void barrier();

  // Every thread of the warp, or of the block, must arrive, and each gets the result.
  Value warp_reduce(Function function, Value value);
  Value block_reduce(Function function, Value value);

  [[nodiscard]] Kernel finish() const;

 private:
  struct Origin {
    Op op;
    Function function;
    bool in_scope = true;
  };

  Value define(Instruction& instruction, Type type);
  Value add(Instruction instruction, Type type);
  void add(Instruction instruction);
  void add_with_body(Instruction instruction, size_t first_inside,
                     const std::function<void()>& body);
  void require(Value value, Type type, std::optional<Op> made_by = {}) const;
  void require_access(size_t array, Value row, Value column, size_t lanes) const;

  Kernel kernel_;
  std::vector<Origin> origins_;
  int shared_floats_ = 0;
};

}  // namespace micro
