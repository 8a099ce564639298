// One call of `solve`: its arguments in order, and what each output must hold afterwards.
#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <utility>

#include "check/expected.hpp"
#include "check/shape.hpp"
#include "platform/errors.hpp"

namespace lab {

// What belongs at a flat, row-major index. It may be called from several threads.
using Reference = std::function<Expected(size_t index)>;

struct Argument {
  enum class Role { Scalar, Input, Output, InOut };
  Role role = Role::Scalar;
  std::string name;
  Shape shape;  // outermost first, as a C array would have it
  size_t element_size = 0, count = 0;
  double (*read)(const void* elements, size_t index) = nullptr;

  std::shared_ptr<const void> owner;
  const void* initial = nullptr;  // the value or values before the call; null for an output
  bool is_index = false;          // or packed bits: its elements may mean nothing in another order
  Reference reference;
  // Where the reference is costly, about this many elements are compared; the rest must be finite.
  size_t most_compared = SIZE_MAX;
  // For what a driver observes, which the student never sees as an output: what a wrong value
  // means. It may show that value as {0}, and the expected one as {1}.
  std::string complaint;

  [[nodiscard]] size_t bytes() const { return count * element_size; }
};

// A kernel's types that the host lacks can be added as structs that convert to double.
class Call {
 public:
  // What does not depend on an element's type is in call.cpp, or every problem would compile it.
  Call();
  Call(const Call&);
  Call(Call&&) noexcept;
  Call& operator=(const Call&);
  Call& operator=(Call&&) noexcept;
  ~Call();

  // The span stays valid as long as the call or any copy of it, so a reference may capture it.
  template <class T>
  std::span<const T> input(const std::string& name, std::vector<T> values) {
    return keep(add<T>(Argument::Role::Input, name, {int64_t(values.size())}), std::move(values));
  }

  // Arrives holding garbage.
  template <class T>
  Argument& output(const std::string& name, const Shape& shape, Reference reference) {
    Argument& argument = add<T>(Argument::Role::Output, name, shape);
    argument.reference = std::move(reference);
    return argument;
  }

  // An array that is updated in place.
  template <class T>
  Argument& in_out(const std::string& name, const Shape& shape, std::vector<T> values,
                   Reference reference) {
    Argument& argument = add<T>(Argument::Role::InOut, name, shape);
    keep(argument, std::move(values));
    argument.reference = std::move(reference);
    return argument;
  }

  template <class T, class Value>
  void scalar(const std::string& name, Value value) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      if (!std::in_range<T>(value)) refuse(name, value);
    }
    const T* kept = new T(value);
    own(add<T>(Argument::Role::Scalar, name, {1}), kept, destroy<T>, kept, 1);
  }

  [[nodiscard]] const std::vector<Argument>& arguments() const { return arguments_; }
  [[nodiscard]] size_t bytes_of(Argument::Role role) const {
    size_t total = 0;
    for (const Argument& argument : arguments_)
      total += argument.role == role ? argument.bytes() : 0;
    return total;
  }

 private:
  template <class T>
  Argument& add(Argument::Role role, const std::string& name, const Shape& shape) {
    Argument& argument = append();
    argument.role = role;
    argument.name = name;
    argument.shape = shape;
    argument.element_size = sizeof(T);
    argument.is_index = (std::is_integral_v<T> && sizeof(T) > 1) || sizeof(T) > 8;
    argument.count = 1;
    for (const int64_t extent : shape) argument.count *= size_t(extent);
    argument.read = [](const void* elements, size_t i) {
      return double(static_cast<const T*>(elements)[i]);
    };
    return argument;
  }

  template <class T>
  static std::span<const T> keep(Argument& argument, std::vector<T>&& values) {
    const auto* kept = new std::vector<T>(std::move(values));
    own(argument, kept, destroy<std::vector<T>>, kept->data(), kept->size());
    return *kept;
  }

  template <class T>
  static void destroy(const void* owner) {
    delete static_cast<const T*>(owner);
  }

  Argument& append();
  // The argument takes over `owner`, which holds `count` elements at `first`.
  static void own(Argument& argument, const void* owner, void (*deleter)(const void*),
                  const void* first, size_t count);
  [[noreturn]] static void refuse(const std::string& name, long double value);

  std::vector<Argument> arguments_;
};

}  // namespace lab
