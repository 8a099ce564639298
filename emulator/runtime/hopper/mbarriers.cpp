#include "mbarriers.hpp"

#include "cluster.hpp"
#include "emulator/runtime/async_copies.hpp"
#include "emulator/runtime/races.hpp"

namespace lab::emu::hopper {
namespace {

// Its state is kept elsewhere. This is in its eight bytes, and shows if they are overwritten.
constexpr uint64_t kMbarrierMark = 0x7ffdba22'7ffdba22;
constexpr int kMostArrivals = (1 << 20) - 1;

void end_phase_if_due(Mbarrier& barrier) {
  if (barrier.pending != 0 || barrier.announced != barrier.delivered) return;
  ++barrier.phase;
  barrier.pending = barrier.count;
  barrier.last_announced = barrier.announced;
  barrier.announced = barrier.delivered = 0;
  barrier.passed_on = barrier.gathered;
}

// As far as the end of the phase: copies that nobody announced stay under way.
void land_deliveries(Mbarrier& barrier) {
  while (barrier.pending == 0 && !barrier.deliveries.empty()) {
    const Delivery& delivery = barrier.deliveries.front();
    if (delivery.update) {
      delivery.update->apply(delivery.to.bytes(), delivery.bytes.data(), delivery.bytes.size());
    } else {
      std::memcpy(delivery.to.bytes(), delivery.bytes.data(), delivery.bytes.size());
    }
    barrier.gathered.add(delivery.sender);
    for (const uint32_t ticket : delivery.tickets)
      barrier.gathered.add_end_of(ticket, *barrier.spot.owner);
    barrier.delivered += int64_t(delivery.bytes.size());
    barrier.delivered_from = delivery.site;
    barrier.deliveries.pop_front();
    end_phase_if_due(barrier);
  }
}

void count_arrival(Mbarrier& barrier, Thread& thread, int arrivals, bool is_relaxed = false) {
  if (is_relaxed) {
    arrive_relaxed(barrier.gathered, thread, thread.site, barrier.spot.owner == thread.block);
  } else {
    barrier.gathered.add(thread);
  }
  barrier.pending -= arrivals;
  end_phase_if_due(barrier);
}

void announce(Mbarrier& barrier, const Thread& thread, uint32_t bytes) {
  barrier.announced += bytes;
  barrier.announced_at = thread.site;
}

Finding wrong_byte_count(const Mbarrier& barrier) {
  Finding finding{"deadlock",
                  barrier.name() + " expects " + std::to_string(barrier.announced) +
                      " bytes, and its copies bring " + std::to_string(barrier.delivered),
                  "A phase ends only when the two byte counts are equal. Give expect_tx the sum of "
                  "all copies that name this barrier in this phase: in bytes, not elements, and "
                  "with each box in full, even where it overhangs the tensor.",
                  {}};
  if (barrier.delivered < barrier.announced)
    finding.advice += " If it has that, one of them is never started.";
  if (barrier.announced_at != nullptr)
    finding.witnesses.push_back({barrier.announced_at, "", "the bytes are announced at"});
  if (barrier.delivered != 0 && barrier.delivered_from != nullptr)
    finding.witnesses.push_back({barrier.delivered_from, "", "the last copy starts at"});
  return finding;
}

class PhaseWait final : public Wait {
 public:
  PhaseWait(Mbarrier& barrier, const Thread& thread, uint32_t parity)
      : barrier_(barrier), thread_(thread), parity_(parity) {}

  bool is_over() override {
    while (!has_ended() && barrier_.pending > 0 && !barrier_.late_arrivals.empty()) {
      const auto [thread, clock] = barrier_.late_arrivals.front();
      barrier_.late_arrivals.pop_front();
      land_async_copies_before(*thread, clock);
      count_arrival(barrier_, *thread, 1);
    }
    if (!has_ended()) land_deliveries(barrier_);
    return has_ended();
  }

  [[nodiscard]] Hang explain() const override {
    if (barrier_.pending == 0) return {Cause::Bytes, wrong_byte_count(barrier_)};
    const std::string phase = "phase " + std::to_string(barrier_.phase) + " of " + barrier_.name();
    if (const int arrived = barrier_.count - barrier_.pending; arrived > 0) {
      return {Cause::Arrivals,
              {"deadlock",
               phase + " gets " + std::to_string(arrived) + " of its " +
                   std::to_string(barrier_.count) + " arrivals",
               "The count given to mbarrier.init must be the number of arrivals in each phase. "
               "Every thread that arrives counts once; a copy's bytes do not count.",
               {{&site_by_id(barrier_.made.site), "", "the count is set at"}}}};
    }
    const std::string rule =
        " A wait names the parity of the phase whose end it waits for: 0 the first time, and then "
        "1, 0 and so on. On a new barrier 1 returns at once, as a wait for a free buffer must.";
    if (barrier_.passages[thread_.id].phases < barrier_.phase) {
      return {Cause::Parity,
              {"deadlock",
               "a wait for parity " + std::to_string(parity_) + " has missed phase " +
                   std::to_string(barrier_.phase - 1) + " of " + barrier_.name(),
               "That phase has ended, and nothing arrives for the next. Either the phase bit is "
               "wrong, or the barrier went on by two phases before this thread looked, as it can "
               "if more threads arrive than its count." +
                   rule,
               {}}};
    }
    return {Cause::NoArrival,
            {"deadlock",
             "nothing arrives for " + phase,
             "Either an arrival is missing, or the phase bit is wrong." + rule,
             {}}};
  }

 private:
  [[nodiscard]] bool has_ended() const { return barrier_.phase % 2 != parity_; }

  Mbarrier& barrier_;
  const Thread& thread_;
  uint32_t parity_;
};

bool wait_for_phase(Mbarrier& barrier, Thread& thread, uint32_t parity, bool is_relaxed) {
  if (barrier.spot.owner != thread.block) throw ptx::Unknown{"a wait on another block's mbarrier"};
  PhaseWait wait(barrier, thread, parity);
  if (!sleep_until(thread, wait, true)) return false;
  is_relaxed ? wait_relaxed(barrier.passed_on, thread) : barrier.passed_on.pass_to(thread);
  Mbarrier::Passage& last = barrier.passages[thread.id];
  const Site* stale = last.phases == barrier.phase ? thread.site : nullptr;
  state_of(thread).stale_wait = stale;
  state_of(thread).repeated_wait = last.has_waited ? stale : nullptr;
  last = {true, barrier.phase, stale};
  return true;
}

// Returns the state that a wait may name: the phase, and above it the arrivals that were pending.
uint64_t arrive(Mbarrier& barrier, const ptx::Operands& operands) {
  Thread& thread = operands.thread();
  const bool announces = operands.has("expect_tx");
  const int arrivals = !announces && operands.count() > 2 ? int(operands.input(2)) : 1;
  land_deliveries(barrier);
  if (arrivals > barrier.pending) {
    Finding finding = wrong_byte_count(barrier);
    finding.advice =
        (barrier.pending == 0 ? "The phase has all its arrivals, but " + finding.title + ". "
                              : "") +
        "The count given to mbarrier.init, here " + std::to_string(barrier.count) +
        ", must be the number of arrivals in each phase. Is this meant for one thread only?";
    finding.title = barrier.name() + " gets more arrivals than its phase has room for";
    finding.witnesses.clear();
    stop_at(thread, finding, "arrives at");
  }
  const uint64_t state = uint64_t(barrier.pending) << 32 | barrier.phase;
  if (announces) announce(barrier, thread, uint32_t(operands.input(2)));
  if (operands.has("arrive_drop")) barrier.count -= arrivals;
  count_arrival(barrier, thread, arrivals, operands.has("relaxed"));
  return state;
}

void initialise(const ptx::Operands& operands) {
  Thread& thread = operands.thread();
  const uintptr_t address = operands.address(0);
  pass_site(thread, operands.pc(), SiteKind::WarpOperation);
  const Spot spot = spot_at(thread, address);
  const uint64_t count = uint32_t(operands.input(1));
  if (count == 0 || count > kMostArrivals) {
    stop_at(thread,
            {"invalid-handle",
             "an mbarrier is given a count of " + std::to_string(count),
             "It must be from 1 to " + std::to_string(kMostArrivals) + ".",
             {}},
            "sets it up at");
  }
  check_aligned_access(thread, {address, sizeof kMbarrierMark, SiteKind::Write, operands.pc()});
  std::memcpy(spot.bytes(), &kMbarrierMark, sizeof kMbarrierMark);

  Mbarrier& barrier = member_of(*spot.owner).mbarriers[spot.array->base + spot.offset];
  note_set_up(barrier, thread, int(count));
  const size_t channel = barrier.channel;
  MbarrierHistory history = std::move(barrier.history);
  barrier = Mbarrier();
  barrier.history = std::move(history);
  barrier.channel = channel != 0 ? channel : cluster_of(*thread.block).new_channel();
  barrier.spot = spot;
  barrier.made = Accessor::of(thread).stamp;
  barrier.is_valid = true;
  barrier.count = barrier.pending = int(count);
  barrier.passages.resize(thread.block->threads.size());
}

Mbarrier& named_mbarrier(const ptx::Operands& operands, size_t argument) {
  Thread& thread = operands.thread();
  pass_site(thread, operands.pc(), SiteKind::WarpOperation);
  Mbarrier& barrier = mbarrier_at(thread, spot_at(thread, operands.address(argument)));
  note_visit(thread, *barrier.spot.owner, Accessor::of(thread).stamp);
  return barrier;
}

}  // namespace

Mbarrier& mbarrier_at(Thread& thread, const Spot& spot) {
  auto& all = member_of(*spot.owner).mbarriers;
  const auto found = all.find(spot.array->base + spot.offset);
  if (found == all.end() || !found->second.is_valid) {
    stop_at(thread,
            {"uninitialized-read",
             spot.describe() + " is used as an mbarrier before it is one",
             kSetUpOnce,
             {},
             spot.array->name},
            "uses it at");
  }
  Mbarrier& barrier = found->second;
  if (std::memcmp(spot.bytes(), &kMbarrierMark, sizeof kMbarrierMark) != 0) {
    stop_at(thread,
            {"invalid-handle",
             barrier.name() + " has been overwritten",
             "Its eight bytes must be left alone while it is in use. Does a tile overlap it?",
             {{&site_by_id(barrier.made.site), describe(barrier.made), "sets it up at"}},
             spot.array->name},
            "uses it at");
  }
  note_use(barrier, thread);
  return barrier;
}

void run_mbarrier(const ptx::Operands& operands) {
  Thread& thread = operands.thread();
  Cluster& cluster = cluster_of(*thread.block);
  const std::string& operation = operands.instruction().parts.at(1);
  if (operation == "init") return initialise(operands);
  if (operation == "pending_count")
    return operands.set(operands.scalar(0), operands.input(1) >> 32);
  if (operation == "try_wait" || operation == "test_wait") {
    const bool has_ended = wait_for_phase(named_mbarrier(operands, 1), thread,
                                          operands.input(2) % 2, operands.has("relaxed"));
    return operands.set(operands.scalar(0), has_ended ? 1 : 0);
  }
  cluster.note_progress();
  if (operation == "arrive" || operation == "arrive_drop")
    return operands.set(operands.scalar(0), arrive(named_mbarrier(operands, 1), operands));
  Mbarrier& barrier = named_mbarrier(operands, 0);
  if (operation == "inval") {
    note_invalidation(barrier, thread);
    barrier.is_valid = false;
  } else if (operation == "expect_tx") {
    announce(barrier, thread, uint32_t(operands.input(1)));
  } else if (operation == "complete_tx") {
    barrier.delivered += uint32_t(operands.input(1));
  } else {
    operands.unknown();
  }
  end_phase_if_due(barrier);
}

void arrive_after_copies(const ptx::Operands& operands) {
  Thread& thread = operands.thread();
  Mbarrier& barrier = named_mbarrier(operands, 0);
  if (!operands.has("noinc")) ++barrier.pending;
  barrier.late_arrivals.push_back({&thread, ++thread.block->grid->clock});
  cluster_of(*thread.block).note_progress();
}

}  // namespace lab::emu::hopper
