#include "races.hpp"

#include <algorithm>

#include "card.hpp"
#include "dependent_launches.hpp"
#include "findings.hpp"
#include "hopper.hpp"
#include "knowledge.hpp"

namespace lab::emu {

bool has_pending_writes = false;

namespace {

struct Conflict {
  Stamp earlier, later;
  const Array* array;
  uintptr_t address;
  bool loses_update = false;  // the writer had read the place by this same load
};

struct PendingWrite {
  Conflict conflict;
  size_t size;
  uint32_t old_bytes;
};

std::vector<PendingWrite>& pending_writes() {
  static auto* const all = new std::vector<PendingWrite>;
  return *all;
}

// Whether barriers or streams put `earlier` before the access that `who` is making.
bool plainly_ordered(const Stamp& earlier, const Accessor& who) {
  if (who.has_team) [[unlikely]] {
    if (has_heard_of(*who.thread, earlier)) return true;
    if (is_async(earlier)) return false;
  }
  if (earlier.block == who.stamp.block) {
    if (earlier.thread == who.stamp.thread) return true;
    const Thread& thread = *who.thread;
    return earlier.clock < thread.block->barrier_clock ||
           (earlier.thread / 32 == thread.id / 32 &&
            earlier.clock < thread.warp->last_sync(thread.lane(), earlier.thread % 32));
  }
  if (earlier.block == 0) return true;
  if (who.operation->owns(earlier.block))
    return earlier.clock < who.thread->block->grid->sync_clock;
  const Operation& other = operation_of(earlier.block);
  if (who.thread != nullptr && runs_ahead_of(*who.thread, other)) return false;
  return who.operation->follows(other) && who.operation->fork_from(other).puts_first(earlier);
}

bool ordered_by_a_flag_too(const Stamp& earlier, const Accessor& who) {
  return plainly_ordered(earlier, who) ||
         (who.thread != nullptr && was_handed_over(earlier, *who.thread));
}

// One thread may wait for the last kernel, and pass that on.
bool follows_an_await(const Accessor& who) {
  const Thread& thread = *who.thread;
  const Grid& grid = *thread.block->grid;
  const auto follows_one_in = [&](const auto& block) {
    return std::any_of(block.second.begin(), block.second.end(),
                       [&](const Stamp& await) { return ordered_by_a_flag_too(await, who); });
  };
  const bool hears_other_blocks =
      who.has_team || grid.sync_clock != 0 || !all_acquired(thread).empty();
  const auto [first, last] = hears_other_blocks ? std::pair(grid.awaits.begin(), grid.awaits.end())
                                                : grid.awaits.equal_range(who.stamp.block);
  return thread.has_awaited =
             std::any_of(std::reverse_iterator(last), std::reverse_iterator(first), follows_one_in);
}

bool ordered(const Stamp& earlier, const Accessor& who) {
  if (ordered_by_a_flag_too(earlier, who)) return true;
  return who.thread != nullptr && runs_ahead_of(*who.thread, operation_of(earlier.block)) &&
         follows_an_await(who);
}

bool reads(const Site& site) {
  return site.kind == SiteKind::Read || site.kind == SiteKind::VolatileRead;
}

const char* advice_for(const Fork& fork) {
  if (!fork.later->knows) {
    return "They are in the body of one node of a graph, and no edge makes one wait for the other. "
           "Name the first among the dependencies of the second.";
  }
  if (fork.earlier == nullptr) {
    return "A child kernel runs beside its parent, and sees only what came before the launch: in "
           "the launching thread, in its block by a __syncthreads(), or in other blocks by a "
           "__threadfence() and an atomic. A kernel launched into cudaStreamTailLaunch waits for "
           "the whole grid and its children.";
  }
  return "They descend from launches into different streams, and each block has a default stream "
         "of its own. Launch both into one stream, or the second into cudaStreamTailLaunch.";
}

std::string advice_for(const Stamp& a, const Stamp& b, bool loses_update) {
  const Operation &first = operation_of(a.block), &second = operation_of(b.block);
  if (first.stream == kHostStream || second.stream == kHostStream) {
    return "The host does not wait for the GPU's work here. Call cudaDeviceSynchronize() or "
           "cudaStreamSynchronize() before touching this memory.";
  }
  if (&first != &second) {
    const Fork fork = a.block < b.block ? second.fork_from(first) : first.fork_from(second);
    if (fork.later != nullptr) return advice_for(fork);
    if (first.stream == second.stream) {
      return "A dependent launch may start before the kernels ahead of it are over. Call "
             "cudaGridDependencySynchronize() before reading what they write, or writing what they "
             "use.";
    }
    return "They are in different streams, and nothing makes one wait for the other. Record an "
           "event after the first and cudaStreamWaitEvent for it before the second.";
  }
  if (site_by_id(a.site).is_async_copy || site_by_id(b.site).is_async_copy) {
    return "A cp.async may write at any time from its start to its wait. Other threads need a "
           "barrier after their last use of the old bytes, before the copy starts; and for the new "
           "bytes the wait comes first, and then a barrier.";
  }
  const SiteKind kinds[] = {site_by_id(a.site).kind, site_by_id(b.site).kind};
  if (a.block != b.block && kinds[0] == SiteKind::VolatileRead &&
      kinds[1] == SiteKind::VolatileWrite) {
    return "Blocks run in any order. If a flag announces this value, put __threadfence() between "
           "the two stores. If this word is its own flag, store it with atomicExch.";
  }
  if (a.block != b.block && kinds[0] == SiteKind::Read && kinds[1] == SiteKind::Atomic) {
    return "Blocks run in any order, and a plain load may be answered from a register or the SM's "
           "cache. To watch for the update, load through a volatile pointer. To have the last "
           "value, "
           "read it in a second kernel, or in the block that finishes last, with __threadfence() "
           "before each block's ticket and after it.";
  }
  if (a.block != b.block && current != nullptr && current->block->has_seen_a_flag) {
    return "Blocks run in any order, and an atomic or a flag orders no other access by itself. If "
           "one is meant to, put __threadfence() before setting it and another after seeing it.";
  }
  if (loses_update) {
    return "Each reads the old value and writes a new one, so one can undo the other's update. Use "
           "an atomic, such as atomicAdd or atomicCAS; or give each its own element, and combine "
           "those later.";
  }
  if (a.block != b.block) {
    return "Blocks run in any order, and __syncthreads() does not reach across them. Give each "
           "its own element, use an atomic, or finish in a second kernel.";
  }
  if (a.thread / 32 == b.thread / 32) {
    return "No barrier separates them, and even the lanes of one warp need not run in step. Put "
           "__syncthreads() or __syncwarp() between them, or use an atomic.";
  }
  return "No barrier separates them, so a GPU may run them in either order. Put __syncthreads() "
         "between them, or use an atomic.";
}

void report(const Conflict& conflict) {
  Stamp a = conflict.earlier, b = conflict.later;
  // The search for an await is long when it fails, and one such race is enough for a launch.
  if (current != nullptr && runs_ahead_of(*current, operation_of(a.block)))
    current->block->grid->settled = UINT64_MAX;
  if (hopper::explain_relaxed_race(a, b, *conflict.array, conflict.address)) return;
  if (conflict.array->is_shared && hopper::explain_race(a, b, *conflict.array, conflict.address))
    return;
  if (repeat_finding("race", &site_by_id(a.site), &site_by_id(b.site))) return;
  if (reads(site_by_id(b.site))) std::swap(a, b);  // the reader is the one who gets hurt
  const bool same_operation = operation_of(a.block).owns(b.block);
  const auto witness = [&](const Stamp& stamp) {
    const Site& site = site_by_id(stamp.site);
    const Operation& operation = operation_of(stamp.block);
    const std::string where = !same_operation && operation.is_kernel ? " in " + operation.name : "";
    return Witness{&site, describe(stamp) + where,
                   reads(site)                     ? "reads"
                   : site.kind == SiteKind::Atomic ? "updates"
                                                   : "writes"};
  };
  add_finding({"race",
               "race on " + conflict.array->describe(conflict.address),
               advice_for(a, b, conflict.loses_update),
               {witness(a), witness(b)},
               conflict.array->name});
}

// `cached` is an older read of the same sector, if there was one.
void report_unfenced_read(const Conflict& conflict, const Stamp* cached) {
  const Site *read = &site_by_id(conflict.later.site), *write = &site_by_id(conflict.earlier.site);
  const char* kind = cached != nullptr ? "race" : "unfenced-read";
  if (repeat_finding(kind, read, write)) return;
  Finding finding{
      kind,
      conflict.array->describe(conflict.address) + " is read with no fence before it",
      "The writer fences, but the reader does not, so it may get an old value from its "
      "SM's cache. Put __threadfence() between seeing the flag and this read.",
      {{read, describe(conflict.later), "reads"}, {write, describe(conflict.earlier), "writes"}},
      conflict.array->name};
  if (cached == nullptr) return add_note(finding);
  finding.witnesses.insert(finding.witnesses.begin() + 1,
                           {&site_by_id(cached->site), describe(*cached), "cached that sector at"});
  add_finding(finding);
}

// One cell of a shadow page, as one access meets it.
class Cell {
 public:
  Cell(const Accessor& who, const Array& array, ShadowPage& page, uintptr_t address)
      : who_(who),
        array_(array),
        page_(page),
        address_(address),
        index_((address - array.base) % ShadowPage::kBytes >> page.shift()) {}

  void read(bool is_volatile) {
    check(kWriter);
    if (!is_volatile) {  // polling a flag with a volatile read is what atomics expect
      if (who_.thread == nullptr || !who_.thread->site->is_guess) {
        check(kAtomic);
        check(kOtherAtomic);
      }
      if (who_.thread != nullptr && who_.thread->block->has_seen_a_flag) check_readers_fence();
    }
    remember(kReader, kOtherReader);
  }

  void update() {
    check(kWriter);
    for (Role role : {kReader, kOtherReader}) {
      const Stamp* reader = unordered(role);
      if (reader == nullptr) continue;
      const Site& load = site_by_id(reader->site);
      if (load.kind != SiteKind::VolatileRead && !load.is_guess) report(conflict_with(*reader));
    }
    remember(kAtomic, kOtherAtomic);
  }

  void write() {
    check(kReader);
    check(kOtherReader);
    // Atomics on one place happen one after another, so a write that follows the newest follows
    // them all. That is how the last block may reset a counter.
    check(has(kOtherAtomic) ? kOtherAtomic : kAtomic);
    if (const Stamp* writer = unordered(kWriter)) defer(conflict_with(*writer));
    for (Role role : {kAtomic, kOtherAtomic}) {
      if (has(role)) page_.stamps(role)[index_] = {};
    }
    page_.make_stamps(kWriter)[index_] = who_.stamp;
  }

 private:
  [[nodiscard]] bool has(Role role) const {
    return page_.stamps(role) != nullptr && page_.stamps(role)[index_].block != 0;
  }

  [[nodiscard]] const Stamp* unordered(Role role) const {
    if (!has(role)) return nullptr;
    const Stamp& stamp = page_.stamps(role)[index_];
    if (ordered(stamp, who_)) return nullptr;
    const bool may_be_published = who_.has_team && array_.is_shared;
    return may_be_published && hopper::is_published(stamp, *who_.thread, address_) ? nullptr
                                                                                   : &stamp;
  }

  [[nodiscard]] Conflict conflict_with(const Stamp& earlier) const {
    const auto read_here_too = [&](Role role) {
      if (!has(role)) return false;
      const Stamp& reader = page_.stamps(role)[index_];
      return reader.block == earlier.block && reader.thread == earlier.thread &&
             reader.site == who_.stamp.site && reader.clock == earlier.clock;
    };
    return {earlier, who_.stamp, &array_, address_,
            read_here_too(kReader) || read_here_too(kOtherReader)};
  }

  void check(Role role) const {
    if (const Stamp* earlier = unordered(role)) report(conflict_with(*earlier));
  }

  // The threads of a block share a cache, so only another block's write can be missed.
  void check_readers_fence() const {
    if (!has(kWriter)) return;
    const Stamp& writer = page_.stamps(kWriter)[index_];
    if (writer.block == who_.stamp.block || plainly_ordered(writer, who_) ||
        was_handed_over(writer, *who_.thread, Receipt::Fenced) ||
        !was_handed_over(writer, *who_.thread)) {
      return;
    }
    report_unfenced_read(conflict_with(writer), read_of_sector_before(writer));
  }

  // A launch starts with empty caches, and any two of its blocks may share one.
  [[nodiscard]] const Stamp* read_of_sector_before(const Stamp& writer) const {
    const size_t cells = card::kSectorBytes >> page_.shift(), first = index_ / cells * cells;
    for (Role role : {kReader, kOtherReader}) {
      for (size_t cell = first; page_.stamps(role) != nullptr && cell < first + cells; ++cell) {
        const Stamp& reader = page_.stamps(role)[cell];
        if (who_.operation->owns(reader.block) && reader.block != writer.block &&
            reader.clock <= writer.clock && site_by_id(reader.site).kind == SiteKind::Read) {
          return &reader;
        }
      }
    }
    return nullptr;
  }

  void defer(const Conflict& conflict) const {
    if (is_async(conflict.earlier) || is_async(conflict.later)) return report(conflict);
    PendingWrite write{conflict, size_t{1} << page_.shift(), 0};
    std::memcpy(&write.old_bytes, reinterpret_cast<const void*>(address_), write.size);
    pending_writes().push_back(write);
    has_pending_writes = true;
  }

  // Keeps the oldest access that is not ordered before this one, and this one.
  void remember(Role oldest, Role newest) {
    Stamp& first = page_.make_stamps(oldest)[index_];
    if (!plainly_ordered(first, who_)) {
      page_.make_stamps(newest)[index_] = who_.stamp;
      return;
    }
    first = who_.stamp;
    if (has(newest)) {
      Stamp& second = page_.stamps(newest)[index_];
      if (plainly_ordered(second, who_))
        second = {};
      else
        std::swap(first, second);
    }
  }

  const Accessor& who_;
  const Array& array_;
  ShadowPage& page_;
  uintptr_t address_;
  size_t index_;
};

}  // namespace

void check_for_races(const Accessor& who, SiteKind kind, const Array& array, Shadow& shadow,
                     uintptr_t address, size_t size) {
  for (const uintptr_t end = address + size; address < end;) {
    ShadowPage& page = shadow.page(address - array.base);
    page.fit(address - array.base, std::min<size_t>(end - address, 4));
    Cell cell(who, array, page, address);
    if (kind == SiteKind::Read || kind == SiteKind::VolatileRead) {
      cell.read(kind == SiteKind::VolatileRead);
    } else if (kind == SiteKind::Atomic) {
      cell.update();
    } else {
      cell.write();
    }
    address += size_t{1} << page.shift();
  }
}

bool comes_before(const Stamp& earlier, const Thread& thread) {
  return ordered(earlier, Accessor::of(thread));
}

void excuse_as_guess(Site& load) {
  if (std::exchange(load.is_guess, true)) return;
  withdraw_findings([&](const Finding& finding) {
    return finding.kind == "race" && finding.witnesses.front().site == &load &&
           finding.witnesses.back().site->kind == SiteKind::Atomic;
  });
}

void judge_pending_writes() {
  for (const PendingWrite& write : pending_writes()) {
    const auto* now = reinterpret_cast<const void*>(write.conflict.address);
    if (std::memcmp(now, &write.old_bytes, write.size) != 0) report(write.conflict);
  }
  forget_pending_writes();
}

void forget_pending_writes() {
  pending_writes().clear();
  has_pending_writes = false;
}

}  // namespace lab::emu
