#include "emit.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace micro {
namespace {

constexpr std::string_view kPrelude = R"(
__device__ inline float from_f16(unsigned short bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
  return x;
}
__device__ inline unsigned short to_f16(float x) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
}
__device__ inline float from_bf16(unsigned short bits) { return __uint_as_float(unsigned(bits) << 16); }
__device__ inline unsigned short to_bf16(float x) {
  const unsigned bits = __float_as_uint(x);
  return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;  // to nearest, ties to even
}

template <class Combine>
__device__ float warp_reduce(float x, Combine combine) {
  for (int flip = 16; flip >= 1; flip /= 2) x = combine(x, __shfl_xor_sync(0xffffffff, x, flip));
  return x;
}
template <int kWarps, class Combine>
__device__ float block_reduce(float x, float nothing, float* of_warp, Combine combine) {
  const int lane = threadIdx.x % 32;
  x = warp_reduce(x, combine);
  if (lane == 0) of_warp[threadIdx.x / 32] = x;
  __syncthreads();  // every warp reads every warp's result
  return warp_reduce(lane < kWarps ? of_warp[lane] : nothing, combine);
}
)";

std::string name(Value value) { return fmt::format("v{}", value.id); }

std::string literal(double number) {
  const auto x = float(number);
  if (!std::isfinite(x)) return fmt::format("__uint_as_float({:#x})", std::bit_cast<uint32_t>(x));
  return fmt::format("{:.9e}f", x);
}

std::string call(Function function, const std::string& a, const std::string& b) {
  return fmt::format(fmt::runtime(info_of(function).cuda), a, b);
}

std::string combiner(Function function) {
  return "[](float a, float b) { return " + call(function, "a", "b") + "; }";
}

// In memory a half is its 16 bits.
std::string stored_type(const Array& array, size_t lanes) {
  if (array.type == Type::F32) return lanes == 4 ? "float4" : "float";
  return lanes == 4 ? "ushort4" : "unsigned short";
}

std::string convert(std::string_view way, const Array& array, const std::string& value) {
  return array.type == Type::F32 ? value
                                 : fmt::format("{}_{}({})", way, name_of(array.type), value);
}

class Emitter {
 public:
  explicit Emitter(const Kernel& kernel) : kernel_(kernel) {}

  std::string text;

  void emit_body(const std::vector<Instruction>& body) {
    ++depth_;
    for (const Instruction& one : body) emit_one(one);
    --depth_;
    line("}}");
  }

 private:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text += std::string(2 * depth_, ' ') +
            fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
  }

  void define(Value value, const std::string& expression) {
    const Type type = kernel_.types[value.id];
    line("const {} {} = {};", type == Type::F32 ? "float" : name_of(type), name(value), expression);
  }

  [[nodiscard]] std::string address(const Instruction& one) const {
    const Array& array = kernel_.arrays[one.array];
    return fmt::format("p_{} + {} * {}LL + {}", array.name, name(one.operands[0]), array.cols,
                       name(one.operands[1]));
  }

  void emit_load(const Instruction& one) {
    const Array& array = kernel_.arrays[one.array];
    const std::string type = stored_type(array, one.results.size()),
                      raw = name(one.results[0]) + "_raw";
    line("{} {} = {{}};", type, raw);
    line("{}{} = *(const {}*)({});",
         one.operands.size() > 2 ? "if (" + name(one.operands[2]) + ") " : "", raw, type,
         address(one));
    for (size_t lane = 0; lane < one.results.size(); ++lane)
      define(one.results[lane],
             convert("from", array, one.results.size() == 1 ? raw : raw + "." + "xyzw"[lane]));
  }

  void emit_store(const Instruction& one) {
    const Array& array = kernel_.arrays[one.array];
    std::string lanes;
    for (size_t i = 2; i < one.operands.size(); ++i)
      lanes += (i > 2 ? ", " : "") + convert("to", array, name(one.operands[i]));
    line("*({}*)({}) = {{{}}};", stored_type(array, one.operands.size() - 2), address(one), lanes);
  }

  void emit_block_reduce(const Instruction& one) {
    const std::string scratch = name(one.results[0]) + "_warps";
    line("__shared__ float {}[{}];", scratch, kernel_.threads / 32);
    if (loops_ > 0) line("__syncthreads();  // the last round may still be reading it");
    define(one.results[0], fmt::format("block_reduce<{}>({}, {}, {}, {})", kernel_.threads / 32,
                                       name(one.operands[0]), literal(one.number), scratch,
                                       combiner(one.function)));
  }

  void emit_range(const Instruction& one) {
    line("for (int {0} = {1}; {0} < {2}; {0} += {3}) {{", name(one.results[0]),
         name(one.operands[0]), name(one.operands[1]), int(one.number));
    ++loops_;
    emit_body(one.body);
    --loops_;
  }

  void emit_one(const Instruction& one) {
    const auto in = [&](size_t i) { return name(one.operands[i]); };
    const auto give = [&](const std::string& expression) { define(one.results[0], expression); };
    switch (one.op) {
      case Op::Constant:
        return give(kernel_.types[one.results[0].id] == Type::Int ? std::to_string(int(one.number))
                                                                  : literal(one.number));
      case Op::Thread: return give("threadIdx.x");
      case Op::Block: return give("blockIdx.x");
      case Op::Apply: return give(call(one.function, in(0), name(one.operands.back())));
      case Op::Select: return give(fmt::format("{} ? {} : {}", in(0), in(1), in(2)));
      case Op::Load: return emit_load(one);
      case Op::Store: return emit_store(one);
      case Op::Range: return emit_range(one);
      case Op::If: line("if ({}) {{", in(0)); return emit_body(one.body);
      case Op::Accumulator:
        return line("float {} = {};", name(one.results[0]), literal(one.number));
      case Op::Accumulate: return line("{} = {};", in(0), call(one.function, in(0), in(1)));
      case Op::Read: return give(in(0));
      case Op::Shared:
        return line("__shared__ float {}[{}];", name(one.results[0]), int(one.number));
      case Op::SharedLoad: return give(fmt::format("{}[{}]", in(0), in(1)));
      case Op::SharedStore: return line("{}[{}] = {};", in(0), in(1), in(2));
      case Op::Barrier: return line("__syncthreads();");
      case Op::WarpReduce:
        return give(fmt::format("warp_reduce({}, {})", in(0), combiner(one.function)));
      case Op::BlockReduce: return emit_block_reduce(one);
    }
  }

  const Kernel& kernel_;
  size_t depth_ = 0;
  int loops_ = 0;
};

}  // namespace

std::string_view prelude() { return kPrelude; }

std::string emit(const Kernel& kernel, const std::string& symbol) {
  std::string parameters;
  for (const Array& array : kernel.arrays) {
    const bool is_output = &array == &kernel.arrays.back();
    parameters += fmt::format("\n    {}{}* __restrict__ p_{}{}", is_output ? "" : "const ",
                              stored_type(array, 1), array.name, is_output ? "" : ",");
  }
  Emitter emitter(kernel);
  emitter.emit_body(kernel.body);
  return fmt::format("extern \"C\" __global__ void __launch_bounds__({}) {}({}) {{\n{}",
                     kernel.threads, symbol, parameters, emitter.text);
}

}  // namespace micro
