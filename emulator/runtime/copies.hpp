// Copies and memsets as queued work, and the checks on memory that no kernel touches.
#pragma once

#include "registered_memory.hpp"
#include "streams.hpp"

namespace lab::emu {

// One side of a copy: `rows` runs of `width` bytes.
struct Region {
  Region(const void* pointer, size_t pitch, size_t width, size_t rows)
      : start(reinterpret_cast<uintptr_t>(pointer)),
        pitch(pitch),
        width(width),
        rows(rows),
        allocation(allocation_near(pointer)),
        serial(allocation != nullptr ? allocation->serial : 0) {}
  Region(const void* pointer, size_t bytes) : Region(pointer, bytes, bytes, 1) {}

  [[nodiscard]] uintptr_t row(size_t i) const { return start + i * pitch; }
  [[nodiscard]] size_t offset(size_t i) const { return row(i) - allocation->base; }
  [[nodiscard]] bool is_pageable() const { return allocation == nullptr && !is_registered(start); }
  [[nodiscard]] bool on_device() const {
    return allocation != nullptr && allocation->space != Space::Pinned;
  }
  [[nodiscard]] bool was_freed() const {
    return allocation != nullptr && !allocation->is_still(serial);
  }

  uintptr_t start;
  size_t pitch, width, rows;
  Allocation* allocation;
  uint64_t serial;
};

// Fails the API call unless the region is all there. `role` is such as "source of the copy".
void validate(const Region& region, const std::string& role, bool must_be_on_device);
// As the operation runs: looks for races, by the kind of `site`; and notes what was set.
void stamp(const Region& region, const Operation& operation, const Site& site);
void mark_written(const Region& to, const Region* from, const Site* site, int value = 0);

// These two check their regions, and queue nothing. `value` is repeated every `period` bytes.
Work copy_work(const Region& to, const Region& from, cudaMemcpyKind kind);
Work fill_work(const Region& to, int value, size_t period = 1);

enum class Wait { Yes, IfItMust };
void copy(const Region& to, const Region& from, cudaMemcpyKind kind, cudaStream_t handle,
          Wait wait);
void fill(const Region& to, int value, cudaStream_t handle, Wait wait);

}  // namespace lab::emu
