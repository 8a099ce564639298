#include "ssa.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace micro {

Builder::Builder(std::string name, std::vector<Array> arrays, int64_t blocks, int threads)
    : kernel_{std::move(name), std::move(arrays), int(blocks), threads} {
  if (kernel_.arrays.empty()) throw Error("a kernel needs an output array");
  std::set<std::string> names;
  for (const Array& array : kernel_.arrays) {
    require_valid(array);
    if (!names.insert(array.name).second)
      throw Error(fmt::format("two arrays are called `{}`", array.name));
  }
  if (blocks < 1 || blocks > INT32_MAX)
    throw Error(fmt::format("a grid has from 1 to 2^31 - 1 blocks, not {}", blocks));
  if (threads < 32 || threads > 1024 || threads % 32 != 0)
    throw Error(fmt::format("a block has 1 to 32 whole warps, not {} threads", threads));
}

Value Builder::define(Instruction& instruction, Type type) {
  kernel_.types.push_back(type);
  origins_.push_back({instruction.op, instruction.function});
  return instruction.results.emplace_back(Value{origins_.size() - 1});
}

void Builder::add(Instruction instruction) { kernel_.body.push_back(std::move(instruction)); }

Value Builder::add(Instruction instruction, Type type) {
  const Value result = define(instruction, type);
  add(std::move(instruction));
  return result;
}

void Builder::add_with_body(Instruction instruction, size_t first_inside,
                            const std::function<void()>& body) {
  std::vector<Instruction> outer = std::exchange(kernel_.body, {});
  body();
  instruction.body = std::exchange(kernel_.body, std::move(outer));
  for (size_t id = first_inside; id < origins_.size(); ++id) origins_[id].in_scope = false;
  add(std::move(instruction));
}

void Builder::require(Value value, Type type, std::optional<Op> made_by) const {
  if (value.id >= origins_.size() || !origins_[value.id].in_scope)
    throw Error(fmt::format("%{} is used outside the body that made it", value.id));
  const auto describe = [](Op op, Type of) {
    return op == Op::Shared ? "shared array" : op == Op::Accumulator ? "accumulator" : name_of(of);
  };
  const std::string_view is = describe(origins_[value.id].op, kernel_.types[value.id]);
  const std::string_view wanted = describe(made_by.value_or(Op::Apply), type);
  if (is != wanted)
    throw Error(fmt::format("%{} has type {}, where {} is needed", value.id, is, wanted));
}

void Builder::require_access(size_t array, Value row, Value column, size_t lanes) const {
  require(row, Type::Int);
  require(column, Type::Int);
  if (array >= kernel_.arrays.size()) throw Error(fmt::format("there is no array {}", array));
  const Array& own = kernel_.arrays[array];
  if (lanes != 1 && (lanes != 4 || own.cols % 4 != 0))
    throw Error(fmt::format("{} cannot be accessed {} at a time", own.describe(), lanes));
}

Value Builder::integer(int number) {
  return add({.op = Op::Constant, .number = double(number)}, Type::Int);
}

Value Builder::real(double number) {
  return add({.op = Op::Constant, .number = round_to(Type::F32, number)}, Type::F32);
}

Value Builder::thread() { return add({Op::Thread}, Type::Int); }

Value Builder::block() { return add({Op::Block}, Type::Int); }

Value Builder::apply(Function function, const std::vector<Value>& operands) {
  const FunctionInfo& info = info_of(function);
  if (operands.size() != info.arity)
    throw Error(
        fmt::format("`{}` takes {} operands, not {}", info.name, info.arity, operands.size()));
  const bool on_ints = info.takes_ints && kernel_.types.at(operands[0].id) == Type::Int;
  const Type type = on_ints ? Type::Int : Type::F32;
  for (const Value operand : operands) require(operand, type);
  return add({Op::Apply, operands, {}, function}, function == Function::Less ? Type::Bool : type);
}

Value Builder::select(Value condition, Value yes, Value no) {
  const Type type = kernel_.types.at(yes.id);
  require(condition, Type::Bool);
  require(yes, type);
  require(no, type);
  return add({Op::Select, {condition, yes, no}}, type);
}

std::vector<Value> Builder::load(size_t array, Value row, Value column, int lanes,
                                 std::optional<Value> mask) {
  require_access(array, row, column, lanes);
  if (array + 1 == kernel_.arrays.size()) throw Error("the output cannot be loaded");
  Instruction instruction{.op = Op::Load, .operands = {row, column}, .array = array};
  if (mask) require(instruction.operands.emplace_back(*mask), Type::Bool);
  for (int lane = 0; lane < lanes; ++lane) define(instruction, Type::F32);
  add(instruction);
  return instruction.results;
}

void Builder::store(Value row, Value column, const std::vector<Value>& lanes) {
  Instruction instruction{
      .op = Op::Store, .operands = {row, column}, .array = kernel_.arrays.size() - 1};
  require_access(instruction.array, row, column, lanes.size());
  for (const Value lane : lanes) require(instruction.operands.emplace_back(lane), Type::F32);
  add(std::move(instruction));
}

void Builder::range(Value start, Value stop, int step, const std::function<void(Value)>& body) {
  require(start, Type::Int);
  require(stop, Type::Int);
  if (step < 1) throw Error(fmt::format("a range with a step of {} would never end", step));
  Instruction instruction{.op = Op::Range, .operands = {start, stop}, .number = double(step)};
  const Value index = define(instruction, Type::Int);
  add_with_body(std::move(instruction), index.id, [&] { body(index); });
}

void Builder::when(Value condition, const std::function<void()>& body) {
  require(condition, Type::Bool);
  add_with_body({Op::If, {condition}}, origins_.size(), body);
}

Value Builder::accumulator(Function function) {
  return add({Op::Accumulator, {}, {}, function, identity_of(function)}, Type::F32);
}

void Builder::accumulate(Value accumulator, Value value) {
  require(accumulator, Type::F32, Op::Accumulator);
  require(value, Type::F32);
  add({Op::Accumulate, {accumulator, value}, {}, origins_[accumulator.id].function});
}

Value Builder::read(Value accumulator) {
  require(accumulator, Type::F32, Op::Accumulator);
  return add({Op::Read, {accumulator}}, Type::F32);
}

Value Builder::shared(int length) {
  constexpr int kMostFloats = 48 * 1024 / 4;
  if (length < 1 || length > kMostFloats - shared_floats_)
    throw Error(
        fmt::format("a shared array of {} floats is empty, or past a block's 48 KiB", length));
  shared_floats_ += length;
  return add({.op = Op::Shared, .number = double(length)}, Type::F32);
}

Value Builder::shared_load(Value array, Value index) {
  require(array, Type::F32, Op::Shared);
  require(index, Type::Int);
  return add({Op::SharedLoad, {array, index}}, Type::F32);
}

void Builder::shared_store(Value array, Value index, Value value) {
  require(array, Type::F32, Op::Shared);
  require(index, Type::Int);
  require(value, Type::F32);
  add({Op::SharedStore, {array, index, value}});
}

void Builder::barrier() { add({Op::Barrier}); }

Value Builder::warp_reduce(Function function, Value value) {
  require(value, Type::F32);
  return add({Op::WarpReduce, {value}, {}, function, identity_of(function)}, Type::F32);
}

Value Builder::block_reduce(Function function, Value value) {
  require(value, Type::F32);
  return add({Op::BlockReduce, {value}, {}, function, identity_of(function)}, Type::F32);
}

Kernel Builder::finish() const { return kernel_; }

}  // namespace micro
