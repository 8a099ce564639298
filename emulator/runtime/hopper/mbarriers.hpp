// Barriers in shared memory, whose phases end once enough threads and bytes have arrived.
#pragma once

#include <optional>

#include "emulator/runtime/knowledge.hpp"
#include "emulator/runtime/ptx_arithmetic.hpp"
#include "emulator/runtime/ptx_operands.hpp"
#include "mbarrier_history.hpp"
#include "shared_window.hpp"

namespace lab::emu::hopper {

// Bytes on their way to shared memory. They land only when a thread waits for their barrier.
struct Delivery {
  Spot to;
  std::vector<uint8_t> bytes;
  std::optional<ptx::Update> update;  // else they replace what is there
  std::vector<uint32_t> tickets;
  Knowledge sender;
  const Site* site;
};

struct Mbarrier {
  Spot spot{};
  Stamp made{};
  MbarrierHistory history;
  bool is_valid = false;
  size_t channel = 0;

  uint32_t phase = 0;  // the number of those that have ended
  int count = 0, pending = 0;
  int64_t announced = 0, delivered = 0;  // bytes, in this phase
  int64_t last_announced = 0;            // in the one before
  const Site *announced_at = nullptr, *delivered_from = nullptr;
  std::deque<Delivery> deliveries;

  // An arrival that follows the cp.async copies which a thread had started by then.
  struct LateArrival {
    Thread* thread;
    uint32_t clock;
  };
  std::deque<LateArrival> late_arrivals;

  Knowledge gathered, passed_on;

  // The last wait of one thread that returned.
  struct Passage {
    bool has_waited = false;
    uint32_t phases = 0;          // that had ended
    const Site* stale = nullptr;  // that wait, if none had ended since the one before
  };
  std::vector<Passage> passages;

  [[nodiscard]] std::string name() const { return "the mbarrier in " + spot.describe(); }
};

// The launch ends if there is none.
Mbarrier& mbarrier_at(Thread& thread, const Spot& spot);

void run_mbarrier(const ptx::Operands& operands);
void arrive_after_copies(const ptx::Operands& operands);  // cp.async.mbarrier.arrive

}  // namespace lab::emu::hopper
