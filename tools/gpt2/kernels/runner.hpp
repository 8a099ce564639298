// Calls each operation's module, keeps count, and holds the student's own to the reference.
#pragma once

#include <set>

#include "check/staged_call.hpp"
#include "gpt2/kernels/operations.hpp"
#include "gpt2/kernels/prediction.hpp"

namespace lab::capstone {

// The file that does an operation in this run.
struct Choice {
  const OperationFacts* facts;
  bool is_mine;
  fs::path file, module = {};
};

// A kernel's fault, found while the model ran.
struct WrongKernel : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Tally {
  uint64_t calls = 0, bytes = 0;
  double microseconds = 0;  // on a GPU; without the first call, which loads the code
};

class Runner {
 public:
  struct Work {
    Operation operation;
    size_t floats_moved;
    Forecast forecast;
  };

  // While a kernel runs, and once it has failed, `running` holds its place in `choices`; else -1.
  Runner(Memory& memory, const std::vector<Choice>& choices, volatile int& running);

  [[nodiscard]] Memory& memory() const { return memory_; }
  [[nodiscard]] const Tally& tally(Operation operation) const { return slots_.at(operation).tally; }

  template <class... Arguments>
  void run(const Work& work, Arguments... arguments) {
    run_erased(work, {&arguments...}, {sizeof(Arguments)...}, {number_in(arguments)...});
  }

 private:
  struct Slot {
    const Choice& choice;
    int place;
    Module module;
    Tally tally = {};
    std::set<std::string> sizes_seen = {};
  };

  template <class T>
  static double number_in(T argument) {
    if constexpr (std::is_integral_v<T>) return double(argument);
    return NAN;
  }

  void run_erased(const Work& work, const std::vector<void*>& addresses,
                  const std::vector<size_t>& sizes, const std::vector<double>& numbers);

  Memory& memory_;
  volatile int& running_;
  std::map<Operation, Slot> slots_;
  Random random_{1};
};

}  // namespace lab::capstone
