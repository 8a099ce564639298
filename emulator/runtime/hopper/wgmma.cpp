#include "wgmma.hpp"

#include <algorithm>
#include <cstdio>

#include "cluster.hpp"
#include "descriptors.hpp"
#include "emulator/runtime/meetings.hpp"
#include "emulator/runtime/places.hpp"
#include "emulator/runtime/register_inputs.hpp"
#include "emulator/runtime/warpgroup_product.hpp"

namespace lab::emu::hopper {
namespace {

constexpr uint32_t kBusyWord = 0x7ffc7ffc;  // NaN as a float, and as two halves
constexpr const char* kWholeGroup =
    "Every wgmma instruction is for a whole warpgroup: 128 threads, the first of them a multiple "
    "of 128.";

Warpgroup& warpgroup_of(const Thread& thread) {
  return member_of(*thread.block).warpgroups[thread.id / kThreadsInGroup];
}

bool holds_busy_word(const void* home) {
  return std::memcmp(home, &kBusyWord, sizeof kBusyWord) == 0;
}

// The search starts at `hint`, since one wgmma after another names them in the same order.
Accumulators::Register* find_busy(Accumulators& accumulators, const void* home, size_t& hint) {
  Accumulators::Register* const busy = accumulators.busy.data();
  for (size_t count = accumulators.busy.size(), tried = 0; tried < count; ++tried, ++hint) {
    if (busy[hint % count].home == home) return &busy[hint++ % count];
  }
  return nullptr;
}

// wgmma.mma_async[.sp].sync.aligned.m64nNkK.D.A.B
//     d, a, b, [metadata, selector,] keeps d[, sign of a, sign of b[[, transposes a], transposes
//     b]]
class Multiplication {
 public:
  Multiplication(Warp& warp, WarpProduct& product)
      : warp_(warp), thread_(*current), operands_(lane(thread_.lane())), product_(product) {}

  void start() {
    read_shape();
    if ((thread_.id / kThreadsInGroup + 1) * kThreadsInGroup > thread_.block->threads.size()) {
      stop_at(thread_, {"bad-mask", "wgmma is called by an incomplete warpgroup", kWholeGroup, {}},
              "calls");
    }
    read_operands(join_batch());
    std::array<std::array<size_t, WarpProduct::kMostColumns / 2>, 32> places;
    for (unsigned i = 0; i < 32; ++i) take_accumulators(i, places[i].data());
    accumulate(product_);
    for (unsigned i = 0; i < 32; ++i) {
      Accumulators::Register* const busy = state_of(warp_.lanes[i]).accumulators.busy.data();
      const uint32_t* const results = product_.d[i].data();
      for (size_t r = 0; r < registers_; ++r) busy[places[i][r]].result = results[r];
    }
  }

 private:
  [[nodiscard]] const ptx::Operands& lane(unsigned i) const {
    return payload_of<const ptx::Operands>(warp_, i);
  }
  [[nodiscard]] bool has_a_in_registers() const { return operands_.list(1).size() > 1; }
  [[nodiscard]] size_t first_option() const { return product_.is_sparse ? 5 : 3; }

  void read_shape() {
    std::vector<Element> types;
    unsigned n = 0, k = 0;
    for (const std::string& part : operands_.instruction().parts) {
      if (const auto type = element_named(part)) types.push_back(*type);
      if (part.starts_with("m64") && std::sscanf(part.c_str(), "m64n%3uk%3u", &n, &k) != 2)
        operands_.unknown();
    }
    if (types.size() != 3 || n == 0 || n % 8 != 0 || n > WarpProduct::kMostColumns)
      operands_.unknown();
    product_.d_type = types[0];
    product_.a_type = types[1];
    product_.b_type = types[2];
    product_.columns = n;
    product_.is_sparse = operands_.has("sp");
    product_.saturates = operands_.has("satfinite");
    product_.selector = product_.is_sparse ? unsigned(operands_.input(4)) : 0;
    const size_t signs = first_option() + 1;
    product_.is_negated =
        operands_.count() > signs &&
        (int32_t(operands_.input(signs)) < 0) != (int32_t(operands_.input(signs + 1)) < 0);
    registers_ = operands_.list(0).size();
    b_bytes_ = WarpProduct::kRowBytes * (product_.is_sparse ? 2 : 1);
    if (registers_ * 4 != n / 2 * size_of(types[0]) || registers_ > product_.d[0].size() ||
        k * size_of(types[2]) != b_bytes_ || size_of(types[1]) != size_of(types[2]) ||
        (has_a_in_registers() && operands_.list(1).size() != 4) ||
        product_.selector > (size_of(types[1]) == 1 ? 0U : 1U)) {
      operands_.unknown();
    }
  }

  uint32_t join_batch() {
    Warpgroup& group = warpgroup_of(thread_);
    if (group.channel == 0) group.channel = cluster_of(*thread_.block).new_channel();
    const auto [found, is_new] =
        group.under_way.try_emplace(state_of(thread_).accumulators.batches);
    Warpgroup::Batch& batch = found->second;
    if (is_new) batch.ticket = take_ticket(*thread_.block, group.channel, {Work::Kind::Product});
    ++batch.products[thread_.id / 32 % kWarpsInGroup];
    batch.starters.add(thread_);
    return batch.ticket;
  }

  void read_operands(uint32_t ticket) {
    const size_t count = operands_.count(), transposes = first_option() + 3;
    if (!has_a_in_registers()) {
      read_operand(thread_, ticket,
                   {operands_.input(1), count > transposes && operands_.input(transposes) != 0,
                    thread_.id / 32 % kWarpsInGroup * size_t{16}, 16, WarpProduct::kRowBytes,
                    product_.a[0].data(), sizeof product_.a[0]});
    }
    read_operand(thread_, ticket,
                 {operands_.input(2), count > transposes && operands_.input(count - 1) != 0, 0,
                  product_.columns, b_bytes_, product_.b[0].data(), sizeof product_.b[0]});
    for (unsigned i = 0; i < 32; ++i) {
      if (product_.is_sparse) product_.metadata[i] = uint32_t(lane(i).input(3));
      for (size_t r = 0; r < 4 && has_a_in_registers(); ++r) {  // as for mma.sync
        const auto word = uint32_t(lane(i).get(lane(i).list(1)[r]));
        std::memcpy(&product_.a[i / 4 + r % 2 * 8][i % 4 * size_t{4} + r / 2 * 16], &word,
                    sizeof word);
      }
    }
  }

  // Fills in one lane's share of the product, and says where in its list each result is to go.
  void take_accumulators(unsigned i, size_t* places) {
    const ptx::Operands& operands = lane(i);
    Thread& thread = warp_.lanes[i];
    Accumulators& accumulators = state_of(thread).accumulators;
    RegisterInputs::note_start(operands, accumulators.batches);
    const bool keeps_d = (operands.input(first_option()) & 1) != 0;
    const ptx::Value* const names = operands.list(0).data();
    uint32_t* const d = product_.d[i].data();
    uintptr_t low = thread.busy_bytes != 0 ? thread.busy_start : UINTPTR_MAX;
    uintptr_t high = thread.busy_bytes != 0 ? low + thread.busy_bytes : 0;
    for (size_t r = 0, hint = 0; r < registers_; ++r) {
      void* const home = operands.home_of(names[r]);
      const auto word = uint32_t(operands.get(names[r]));
      Accumulators::Register* busy =
          word == kBusyWord ? find_busy(accumulators, home, hint) : nullptr;
      if (busy == nullptr) {
        busy = &accumulators.busy.emplace_back(Accumulators::Register{home, word, 0, nullptr});
        low = std::min(low, reinterpret_cast<uintptr_t>(home));
        high = std::max(high, reinterpret_cast<uintptr_t>(home) + sizeof word);
        operands.set(names[r], kBusyWord);
      }
      d[r] = keeps_d ? busy->result : 0;
      busy->batch = accumulators.batches;
      busy->site = thread.site;
      places[r] = busy - accumulators.busy.data();
    }
    thread.busy_start = low;
    thread.busy_bytes = high - low;
  }

  Warp& warp_;
  Thread& thread_;
  const ptx::Operands& operands_;
  WarpProduct& product_;
  size_t registers_ = 0, b_bytes_ = 0;
};

void start_multiplication(Warp& warp, unsigned present) {
  static WarpProduct product;
  order_lanes(warp, present);
  Multiplication(warp, product).start();
}

// A batch is the work of all four warps, so it ends only once all have committed it.
class BatchWait final : public Wait {
 public:
  BatchWait(const Thread& thread, uint32_t batches) : thread_(thread), batches_(batches) {}

  bool is_over() override {
    Warpgroup& group = warpgroup_of(thread_);
    while (!group.under_way.empty() && group.under_way.begin()->first < batches_) {
      if (straggler() != nullptr) return false;
      const Warpgroup::Batch& batch = group.under_way.begin()->second;
      if (std::count(batch.products.begin(), batch.products.end(), batch.products[0]) !=
          kWarpsInGroup) {
        report_at(thread_,
                  {"bad-mask",
                   "the warps of a warpgroup start different numbers of wgmmas",
                   kWholeGroup,
                   {}},
                  "waits for them at");
      }
      group.finished.add(batch.starters);
      group.finished.add_end_of(batch.ticket, *thread_.block);
      group.under_way.erase(group.under_way.begin());
    }
    return true;
  }

  [[nodiscard]] Hang explain() const override {
    const Thread* absent = straggler();
    return {Cause::Warpgroup,
            {"deadlock",
             "wgmma waits for warp " + std::to_string(absent->id / 32) + ", which never joins it",
             kWholeGroup,
             {}}};
  }

 private:
  [[nodiscard]] const Thread* straggler() const {
    const Thread* const first = &thread_ - thread_.id % kThreadsInGroup;
    for (const Thread* thread = first; thread < first + kThreadsInGroup; thread += 32) {
      if (state_of(*thread).accumulators.batches < batches_) return thread;
    }
    return nullptr;
  }

  const Thread& thread_;
  uint32_t batches_;
};

void wait_for_batches(const ptx::Operands& operands) {
  Thread& thread = operands.thread();
  Accumulators& accumulators = state_of(thread).accumulators;
  meet({"wgmma.wait_group", kAllLanes, nullptr, order_lanes, true}, operands.pc());
  const uint32_t batches =
      accumulators.batches - std::min(accumulators.batches, uint32_t(operands.input(0)));
  BatchWait wait(thread, batches);
  sleep_until(thread, wait);
  warpgroup_of(thread).finished.pass_to(thread);
  if (thread.register_inputs) thread.register_inputs->note_wait(operands, batches);

  operands.write_outputs();  // the same statement may have started them
  std::erase_if(accumulators.busy, [&](const Accumulators::Register& busy) {
    if (busy.batch >= batches) return false;
    if (holds_busy_word(busy.home)) std::memcpy(busy.home, &busy.result, sizeof busy.result);
    return true;
  });
  operands.read_outputs();
  if (accumulators.busy.empty()) thread.busy_bytes = 0;
}

}  // namespace

void run_wgmma(const ptx::Operands& operands) {
  if (operands.has("mma_async")) {
    meet({"wgmma", kAllLanes, const_cast<ptx::Operands*>(&operands), start_multiplication, true},
         operands.pc());
  } else if (operands.has("commit_group")) {
    ++state_of(operands.thread()).accumulators.batches;
  } else if (operands.has("wait_group")) {
    wait_for_batches(operands);
  } else if (!operands.has("fence")) {  // which ptxas puts in wherever it is missing
    operands.unknown();
  }
}

void check_accumulator(const Thread& thread, const Access& access) {
  const auto* const home = reinterpret_cast<const void*>(access.address & ~uintptr_t{3});
  if (!holds_busy_word(home)) return;
  Accumulators& accumulators = state_of(thread).accumulators;
  size_t hint = 0;
  const Accumulators::Register* busy = find_busy(accumulators, home, hint);
  if (busy == nullptr) return;
  const Site* site = place_of(access.pc, thread.frame);
  if (repeat_finding("race", site)) return;
  Finding finding{
      "race",
      "race on an accumulator that wgmma is still working on",
      busy->batch == accumulators.batches
          ? "That wgmma has not been committed, so no wait covers it. Call "
            "wgmma.commit_group and then wgmma.wait_group before touching its registers."
          : "Leave its registers alone until a wgmma.wait_group covers it. The number "
            "there is how many of the newest groups may still be running.",
      {{site, describe(thread), access.kind == SiteKind::Read ? "reads" : "writes"}}};
  finding.witnesses.push_back({busy->site, "", "the wgmma starts at"});
  add_finding(finding);
}

}  // namespace lab::emu::hopper
