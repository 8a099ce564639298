#include "gpt2/kernels/runner.hpp"

#include <fmt/format.h>

#include "emulator/runtime/interposed.hpp"
#include "platform/text.hpp"
#include "timing/timer.hpp"

namespace lab::capstone {
namespace {

// In floats read. The first call at each size is checked whole if it can be, and the rest in part.
constexpr size_t kFirstBudget = size_t{1} << 26, kLaterBudget = size_t{1} << 17;

// "tokens = 1, inputs = 768"
std::string describe_sizes(const char* parameters, const std::vector<double>& numbers) {
  Words parts;
  for (size_t i = 0; const std::string& parameter : split(parameters, ',')) {
    const std::string name = split_words(parameter).back();
    if (const double number = numbers.at(i++); !std::isnan(number) && name != "step")
      parts.push_back(fmt::format("{} = {:.0f}", name, number));
  }
  return join(parts, ", ");
}

// In microseconds on a GPU. The emulator's time is not a kernel's speed.
double time_of(const Device& device, const std::function<void()>& call) {
  if (!device.target().is_gpu()) return call(), 0;
  return time_once(device, call);
}

}  // namespace

Runner::Runner(Memory& memory, const std::vector<Choice>& choices, volatile int& running)
    : memory_(memory), running_(running) {
  for (int place = 0; const Choice& choice : choices)
    slots_.emplace(choice.facts->operation, Slot{choice, place++, Module(choice.module)});
}

void Runner::run_erased(const Work& work, const std::vector<void*>& addresses,
                        const std::vector<size_t>& sizes, const std::vector<double>& numbers) {
  Slot& slot = slots_.at(work.operation);
  const std::string described = describe_sizes(slot.choice.facts->parameters, numbers);
  const bool is_new = slot.sizes_seen.insert(described).second;
  std::optional<Prediction> prediction;
  if (slot.choice.is_mine)
    prediction.emplace(memory_, work.forecast, is_new ? kFirstBudget : kLaterBudget, random_);

  running_ = slot.place;
  // The emulator knows the lines of one module at a time.
  if (!memory_.device().target().is_gpu()) emu::adopt_program(slot.module.address());
  std::string fault;
  try {
    const double time = time_of(memory_.device(), [&] { slot.module.solve(addresses, sizes); });
    if (slot.tally.calls > 0) slot.tally.microseconds += time;
    if (prediction) fault = prediction->first_miss();
    if (prediction && is_new && !memory_.guards_intact())
      fault = "It wrote past the end of an array.";
  } catch (const DeviceError& error) {
    fault = fmt::format("CUDA reports: {}.", error.what());
  }
  ++slot.tally.calls;
  slot.tally.bytes += work.floats_moved * sizeof(float);
  if (!fault.empty())
    throw WrongKernel(
        fmt::format("In its call {}, with {}:\n{}", slot.tally.calls, described, fault));
  running_ = -1;
}

}  // namespace lab::capstone
