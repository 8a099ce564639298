// Conversions from float to integer that the rewriter could not see, such as an argument's; and
// shifts that it had to leave as they were written.
//
// Out of range, a card saturates and the host does not. The compiler's sanitizer calls here first,
// and the run goes on only if the two would agree.
#include "findings.hpp"
#include "lab_emulator/arithmetic.hpp"
#include "places.hpp"
#include "scheduler.hpp"

namespace lab::emu {
namespace {

// As the sanitizers lay them out.
struct TypeDescriptor {
  uint16_t kind;
  uint16_t info;  // a float's bits; an integer's log2(bits) * 2, plus 1 if it is signed
};
struct FloatCast {
  const char* file;
  uint32_t line, column;
  const TypeDescriptor *from, *to;
};

template <class Integer, class Float>
bool host_agrees(Float x) {
  const volatile Float unknown = x;
  return Integer(unknown) == Integer(saturated<arithmetic::Converted<Integer>>(x));
}

template <class Float>
bool host_agrees(Float x, const TypeDescriptor& to) {
  switch (to.info) {
    case 3 * 2: return host_agrees<uint8_t>(x);
    case 3 * 2 + 1: return host_agrees<int8_t>(x);
    case 4 * 2: return host_agrees<uint16_t>(x);
    case 4 * 2 + 1: return host_agrees<int16_t>(x);
    case 5 * 2: return host_agrees<uint32_t>(x);
    case 5 * 2 + 1: return host_agrees<int32_t>(x);
    case 6 * 2: return host_agrees<uint64_t>(x);
    default: return host_agrees<int64_t>(x);
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" LAB_EXPORT void __ubsan_handle_float_cast_overflow(FloatCast* cast, uintptr_t value) {
  // Garbage from a bug that is already reported needs no second explanation.
  if (current == nullptr || has_findings()) return;
  const bool agrees = cast->from->info == 32
                          ? host_agrees(__builtin_bit_cast(float, uint32_t(value)), *cast->to)
                          : host_agrees(__builtin_bit_cast(double, value), *cast->to);
  if (!agrees) refuse("converting an out-of-range float to an integer with no cast", LAB_CALLER);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" LAB_EXPORT void __ubsan_handle_shift_out_of_bounds(void*, uintptr_t, uintptr_t) {
  if (current != nullptr && !has_findings())
    refuse("a shift by the whole width or more in this statement", LAB_CALLER);
}

}  // namespace lab::emu
