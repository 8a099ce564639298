#include "shared_layout.hpp"

#include <algorithm>

#include "emulator/runtime/control.hpp"
#include "findings.hpp"

namespace lab::emu {
namespace {

void report_misplaced(const SharedArray& array, const SharedArray& before, size_t start,
                      const SharedUse& use) {
  if (repeat_finding("misaligned", use.site)) return;
  const std::string bytes = std::to_string(use.alignment);
  add_finding({"misaligned",
               "shared `" + array.name + "` is not aligned to " + bytes + " bytes",
               "nvcc puts it after `" + before.name + "`, at byte " + std::to_string(start) +
                   " of the block's shared memory. Declare it with alignas(" + bytes + ").",
               {{use.site, "this access", "needs " + bytes}},
               array.name});
}

struct Misplaced {
  const SharedArray *array, *before;
  size_t start;
};

// The variables of a program, in the order of their declarations, and which of them a kernel has.
class SharedLayout {
 public:
  // With those that the launch used. nvcc drops the others.
  explicit SharedLayout(const Grid& grid) : uses_(grid.shared_uses) {
    uses_.resize(shared_arrays().size());
    for (size_t i = 0; i < uses_.size(); ++i)
      places_.push_back({&shared_arrays()[i], uses_[i].end != 0});
    std::stable_sort(places_.begin(), places_.end(), [](const Place& a, const Place& b) {
      return a.array->declared.position < b.array->declared.position;
    });
  }

  [[nodiscard]] std::vector<Misplaced> misplaced() const { return lay_out().first; }

  // But nvcc also drops a variable whose value it knows, and keeps one that only another launch
  // uses. Its total tells: this makes exactly that many such changes to arrive at it, if it can.
  bool change_to_fit(size_t total, size_t unit, int changes, size_t first = 0) {
    if (changes == 0) {
      const size_t end = lay_out().second;
      return total == end + -end % unit;
    }
    for (size_t i = first; i < places_.size(); ++i) {
      if (places_[i].array->is_dynamic || depends_on_place(*places_[i].array)) continue;
      places_[i].is_there = !places_[i].is_there;
      if (change_to_fit(total, unit, changes - 1, i + 1)) return true;
      places_[i].is_there = !places_[i].is_there;
    }
    return false;
  }

  [[nodiscard]] bool matters() const {
    return std::any_of(places_.begin(), places_.end(),
                       [&](const Place& place) { return depends_on_place(*place.array); });
  }

 private:
  struct Place {
    const SharedArray* array;
    bool is_there;
  };

  [[nodiscard]] bool depends_on_place(const SharedArray& array) const {
    return uses_[array.index].alignment > array.declared.alignment;
  }

  // Also gives the end of the static variables.
  [[nodiscard]] std::pair<std::vector<Misplaced>, size_t> lay_out() const {
    std::vector<Misplaced> found;
    const SharedArray* before = nullptr;
    size_t end = 0;
    for (const auto& [array, is_there] : places_) {
      if (!is_there) continue;
      const SharedUse& use = uses_[array->index];
      const size_t start = end + -end % array->declared.alignment, padding = -start % use.alignment;
      // Code that rounds the address up by itself leaves room at the end for that.
      if (padding != 0 && (!array->is_dynamic || use.end + padding > array->size))
        found.push_back({array, before, start});
      if (!array->is_dynamic) end = start + array->size;
      before = array;
    }
    return {found, end};
  }

  std::vector<SharedUse> uses_;
  std::vector<Place> places_;
};

void fit_to_nvcc(SharedLayout& layout, const Launch& launch) {
  constexpr int kMostChanges = 2;
  // nvcc rounds the total up if any kernel of the file has a dynamic array.
  for (const size_t unit : {launch.dynamic_shared == 0 ? 1 : 16, 16}) {
    for (int changes = 0; changes <= kMostChanges; ++changes) {
      for (const Footprint& known : options().footprints) {
        if (known.kernel == launch.kernel->info.name &&
            layout.change_to_fit(known.shared_bytes, unit, changes))
          return;
      }
    }
  }
}

}  // namespace

void check_shared_layout(const Grid& grid) {
  SharedLayout layout(grid);
  if (!layout.matters()) return;
  fit_to_nvcc(layout, *grid.launch);
  for (const auto& [array, before, start] : layout.misplaced())
    report_misplaced(*array, *before, start, grid.shared_uses[array->index]);
}

}  // namespace lab::emu
