// A call whose arrays are on a device, and the module that it is made to. For child processes.
#pragma once

#include "check/compare.hpp"
#include "check/random.hpp"
#include "device/device.hpp"

namespace lab {

class StagedCall {
 public:
  StagedCall(const Device& device, const Call& call);

  // Other data of the same shape into the same buffers. `call` must outlive its use here.
  void load(const Call& call);
  // Fills the outputs with garbage, and puts back what an in-place call has changed.
  void reset_outputs();
  // Makes the inputs unlike any before, as cheaply as a copy, and the outputs garbage. Nothing then
  // knows the right answer, until the next load().
  void scramble(Random& random);
  // The same for a random 64th of each input, and no output. It is too brief for a card to cool.
  void stir(Random& random);

  // Compares the outputs, and looks for writes anywhere else.
  [[nodiscard]] Comparison verify() const;
  // The same, but `solve` runs again over other garbage, to tell a written 255 from none.
  [[nodiscard]] Comparison verify_against_rerun(const std::function<void()>& solve);
  [[nodiscard]] std::string download(size_t argument) const;

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const Call& call() const { return *call_; }
  // For each argument, the address of its value: of the scalar, or of the device pointer.
  [[nodiscard]] const std::vector<void*>& addresses() const { return addresses_; }

 private:
  [[nodiscard]] bool is_unchanged(size_t argument) const;

  const Device& device_;
  const Call* call_ = nullptr;
  std::vector<std::unique_ptr<Buffer>> buffers_;  // null for a scalar
  std::vector<void*> pointers_, addresses_;
  unsigned char poison_ = 0;
};

class Module {
 public:
  using Entry = const char*(void* const* arguments, const size_t* sizes, size_t count);

  explicit Module(const fs::path& binary);
  // A `solve` that is linked into this program.
  explicit Module(Entry* entry) : entry_(entry) {}

  // Queues the work. Throws DeviceError if a launch or another CUDA call failed.
  void solve(const StagedCall& staged) const;
  // The same, from the address and the size of each argument; and from the arguments themselves.
  void solve(const std::vector<void*>& addresses, const std::vector<size_t>& sizes) const;
  template <class... Arguments>
  void call(Arguments... arguments) const {
    solve({&arguments...}, {sizeof(Arguments)...});  // NOLINT(bugprone-sizeof-expression)
  }

  [[nodiscard]] uintptr_t address() const { return reinterpret_cast<uintptr_t>(entry_); }

 private:
  Entry* entry_;
};

}  // namespace lab
