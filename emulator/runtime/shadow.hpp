// Who last touched each byte of an array, and which bytes were ever written.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <set>
#include <vector>

namespace lab::emu {

struct Stamp {
  uint32_t block;  // a serial number that is unique across launches; 0 means nobody
  uint32_t clock;
  uint32_t site : 22;
  uint32_t thread : 10;
};

using Serials = std::set<uint32_t>;

// Two readers are enough: a writer is at most one of them, so it races with the other.
enum Role { kWriter, kReader, kOtherReader, kAtomic, kOtherAtomic, kRoleCount };

// The stamps of one page of data. A cell covers four bytes until a narrower access splits them.
class ShadowPage {
 public:
  static constexpr size_t kBytes = 1024;

  [[nodiscard]] unsigned shift() const { return shift_; }

  void fit(size_t offset, size_t size) {
    while (((offset | size) & ((1U << shift_) - 1)) != 0) split();
  }

  // Null while nobody has had that role anywhere in the page.
  [[nodiscard]] Stamp* stamps(Role role) const { return stamps_[role].get(); }

  Stamp* make_stamps(Role role) {
    if (!stamps_[role]) stamps_[role] = std::make_unique<Stamp[]>(kBytes >> shift_);
    return stamps_[role].get();
  }

  void wipe();
  void list_serials(Serials& serials) const;

 private:
  void split();

  std::array<std::unique_ptr<Stamp[]>, kRoleCount> stamps_;
  unsigned shift_ = 2;
};

class Shadow {
 public:
  void resize(size_t bytes);

  ShadowPage& page(size_t offset) {
    if (pages_.empty()) pages_.resize(bytes_ / ShadowPage::kBytes + 1);
    return pages_[offset / ShadowPage::kBytes];
  }
  void drop_stamps() { pages_ = std::vector<ShadowPage>(); }
  // Forgets everything but keeps the memory, for the next block to use.
  void wipe();

  [[nodiscard]] size_t count_set(size_t offset, size_t size) const {
    if (set_.empty()) return all_set_ ? size : 0;
    size_t count = 0;
    for (size_t i = 0; i < size; ++i) count += set_[offset + i];
    return count;
  }
  // A bit for each byte of one access.
  [[nodiscard]] unsigned unset_bytes(size_t offset, size_t size) const {
    unsigned unset = 0;
    for (size_t i = 0; i < size; ++i) unset |= unsigned(count_set(offset + i, 1) == 0) << i;
    return unset;
  }
  void mark(size_t offset, size_t size, bool set) {
    if (set_.empty() && set == all_set_) return;
    std::memset(flags() + offset, set ? 1 : 0, size);
  }
  void mark_all(bool set);
  void copy_marks(size_t offset, Shadow& from, size_t from_offset, size_t size);

 private:
  uint8_t* flags() {
    if (set_.empty()) set_.assign(bytes_ + 1, all_set_ ? 1 : 0);
    return set_.data();
  }

  size_t bytes_ = 0;
  std::vector<ShadowPage> pages_;
  std::vector<uint8_t> set_;  // one flag a byte, or empty while all equal all_set_
  bool all_set_ = false;
};

// What fresh memory holds: each word is a NaN, and as an index it is far out of bounds.
constexpr uint32_t kPoison = 0x7ffbadbd;
void poison(void* memory, size_t bytes);

// The aligned word that holds that byte.
inline uint32_t word_at(uintptr_t address) {
  uint32_t word = 0;
  std::memcpy(&word, reinterpret_cast<const void*>(address & ~uintptr_t{3}), sizeof word);
  return word;
}

}  // namespace lab::emu
