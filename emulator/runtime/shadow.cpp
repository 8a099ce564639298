#include "shadow.hpp"

#include <algorithm>

namespace lab::emu {

void ShadowPage::list_serials(Serials& serials) const {
  for (const auto& stamps : stamps_) {
    uint32_t last = 0;
    for (size_t i = 0; stamps && i < kBytes >> shift_; ++i) {
      if (stamps[i].block != last) serials.insert(last = stamps[i].block);
    }
  }
}

void ShadowPage::split() {
  const size_t cells = kBytes >> --shift_;
  for (auto& coarse : stamps_) {
    if (!coarse) continue;
    auto fine = std::make_unique<Stamp[]>(cells);
    for (size_t cell = 0; cell < cells; ++cell) fine[cell] = coarse[cell / 2];
    coarse = std::move(fine);
  }
}

void ShadowPage::wipe() {
  for (auto& stamps : stamps_) {
    if (stamps) std::fill_n(stamps.get(), kBytes >> shift_, Stamp{});
  }
}

void Shadow::resize(size_t bytes) {
  if (bytes == bytes_) return;
  *this = Shadow();
  bytes_ = bytes;
}

void Shadow::wipe() {
  for (ShadowPage& page : pages_) page.wipe();
  set_.clear();
  all_set_ = false;
}

void Shadow::mark_all(bool set) {
  set_ = std::vector<uint8_t>();
  all_set_ = set;
}

void Shadow::copy_marks(size_t offset, Shadow& from, size_t from_offset, size_t size) {
  if (from.set_.empty()) return mark(offset, size, from.all_set_);
  std::memmove(flags() + offset, from.flags() + from_offset, size);
}

void poison(void* memory, size_t bytes) {
  auto* const start = static_cast<unsigned char*>(memory);
  const auto phase = reinterpret_cast<uintptr_t>(memory);
  for (size_t i = 0; i < bytes; ++i) start[i] = uint8_t(kPoison >> (8 * ((phase + i) % 4)));
}

}  // namespace lab::emu
