// Places in a kernel's code, and the control-flow graph that threads reveal by passing them.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

namespace lab::emu {

using Stack = std::vector<uintptr_t>;  // return addresses, innermost first

enum class SiteKind : uint8_t {
  Entry,
  Read,
  VolatileRead,
  Write,
  VolatileWrite,
  Atomic,
  Branch,
  Barrier,
  WarpOperation
};

// One chain of calls. A device function called from two lines has two frames, as if inlined.
struct Frame {
  Frame* caller = nullptr;
  uintptr_t call = 0;
  std::vector<Frame*> callees;
};

// One warp's access to memory.
struct Request {
  std::array<uint64_t, 32> addresses{};
  unsigned lanes = 0;
  unsigned cost = 0;  // sectors, or bank conflicts
  bool shared = false;
};

// What whole warps did at one site.
struct Tally {
  uint64_t global_requests = 0, global_sectors = 0;
  uint64_t shared_requests = 0, shared_conflicts = 0;
  uint64_t executions = 0, lanes = 0, divergences = 0;
  Request costliest;  // the first such, and of those the fullest
};

class FlowGraph;

// A bit for each of a kernel's branches, by Site::branch. Any beyond these are not followed.
using Branches = std::bitset<256>;

struct Site {
  uintptr_t pc = 0;
  Frame* frame = nullptr;
  SiteKind kind = SiteKind::Entry;
  uint8_t size = 0;  // bytes accessed
  // The aligned bytes around the access that nvcc may move along with it. It is 0 where nvcc must
  // keep the instruction, as in inline PTX.
  uint8_t mergeable_bytes = 0;
  uint32_t id = 0;
  uint32_t branch = UINT32_MAX;  // its number among its kernel's branches, if it is one
  bool is_guess = false;         // a load whose value an atomic on the same place goes on to check
  bool is_async_copy = false;    // the write of a cp.async
  bool is_bulk_copy = false;
  FlowGraph* graph = nullptr;
  std::vector<Site*> successors;

  // Set by FlowGraph::update_order(). Of two lanes, the one at the lower rank runs first.
  uint32_t rank = 0;
  uint32_t rank_when_repeated = 0;  // for the head of a loop: just past the loop's body
  uint32_t loop_depth = 0;

  Tally tally;
  // Loads that wait for settle_repeats(): of what another site had loaded, and this one.
  Tally repeats_of_others, repeats_of_itself;
  bool varies = false;  // it has loaded two addresses with no store or barrier between

  [[nodiscard]] Stack stack() const;
};

// The sites of one kernel.
class FlowGraph {
 public:
  FlowGraph();

  [[nodiscard]] Site* entry() const { return sites_.front(); }
  [[nodiscard]] Frame* root() const { return root_; }
  [[nodiscard]] const std::vector<Site*>& sites() const { return sites_; }

  // Finds or makes a site, and notes that it can follow `from`.
  Site* link(Site* from, uintptr_t pc, Frame* frame, SiteKind kind, uint8_t size);
  void update_order();

  // Of its latest launch. A library's kernel has no line of the user's, so that one is blamed.
  const Site* launched_at = nullptr;

 private:
  Frame* root_;
  std::vector<Site*> sites_;
  uint32_t branches_ = 0;
  bool order_is_stale_ = true;
};

// The edges double as a cache, so the usual step costs no hash lookup.
inline Site* next_site(Site* from, uintptr_t pc, Frame* frame, SiteKind kind, uint8_t size) {
  for (Site* site : from->successors) {
    if (site->pc == pc && site->frame == frame && site->kind == kind && site->size == size) {
      return site;
    }
  }
  return from->graph->link(from, pc, frame, kind, size);
}

Frame* callee_frame(Frame* caller, uintptr_t call);
const Site& site_by_id(uint32_t id);
Site* host_site(const Stack& stack, SiteKind kind);

}  // namespace lab::emu
