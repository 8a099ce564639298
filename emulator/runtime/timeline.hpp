// Order between whole operations: kernels, copies, and the host's own accesses.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lab_emulator/vectors.hpp"
#include "nesting.hpp"

namespace lab::emu {

// For each stream, how many of its operations are known to be over. The host is stream 0.
class VectorClock {
 public:
  uint64_t operator[](size_t stream) const { return stream < ticks_.size() ? ticks_[stream] : 0; }
  void tick(size_t stream, uint64_t by = 1);
  [[nodiscard]] bool covers(const VectorClock& other) const;
  void merge(const VectorClock& other);

 private:
  std::vector<uint64_t> ticks_;
};

constexpr size_t kHostStream = 0;

struct Operation {
  size_t stream = kHostStream;
  VectorClock clock;  // all that is ordered before it, and itself
  std::string name;   // "kernel `sum`", "a copy", "the host"
  Nesting nesting;    // within the queued operation that started it, whose clock it has
  // Of a dependent launch: how many operations of its stream it follows for other reasons.
  std::optional<uint64_t> settled;
  bool is_kernel = false;
  dim3 grid, block;
  uint32_t first_serial = 0, serials = 0;  // one for each block

  [[nodiscard]] bool owns(uint32_t serial) const { return serial - first_serial < serials; }
  [[nodiscard]] bool follows(const Operation& earlier) const {
    return clock[earlier.stream] >= earlier.clock[earlier.stream];
  }
  // For one that it follows by the clocks.
  [[nodiscard]] Fork fork_from(const Operation& earlier) const {
    const bool is_same = nesting.part && earlier.stream == stream && earlier.follows(*this);
    return is_same ? fork_between(earlier.nesting, nesting) : Fork{};
  }
};

// Gives an operation its serial numbers, and keeps it for as long as stamps can name it.
const Operation& begin_operation(Operation operation, uint64_t serials);
const Operation& operation_of(uint32_t serial);
bool follows_whole_timeline(const Operation& operation);
// For when everything that ever ran is ordered before everything still to come.
void clear_timeline();
// One operation that nothing waits for would keep the whole past alive. So from time to time this
// drops what no stamp names any more, and says whether it did. No grid may be running.
bool thin_timeline();

uint3 unflatten(uint64_t index, dim3 extent);
// "thread 3 of block (1, 0)", or the operation's name if it is no kernel.
std::string describe(const Stamp& stamp);

}  // namespace lab::emu
