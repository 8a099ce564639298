#include "descriptors.hpp"

#include "async_accesses.hpp"

namespace lab::emu::hopper {
namespace {

// An operand is made of pieces of 16 bytes. Eight lines of `width` bytes form a block, within which
// the pieces are swizzled; the two offsets lead from one block to the next.
class Descriptor {
 public:
  static constexpr size_t kPiece = 16, kLines = 8;

  Descriptor(Thread& thread, uint64_t bits)
      : start_(spot_at(thread, from_window(bytes_in(bits), Reach::Block))),
        leading_(bytes_in(bits >> 16)),
        stride_(bytes_in(bits >> 32)),
        first_line_(bits >> 49 & 7),
        width_(bits >> 62 == 0 ? kPiece : size_t{256} >> (bits >> 62)) {
    note_swizzle(thread, start_, width_);
  }

  // A line runs along k.
  [[nodiscard]] Spot piece_of_row(size_t row, size_t byte) const {
    if (width_ != kPiece && byte >= width_)
      throw ptx::Unknown{"a sparse wgmma whose B has the 32-byte swizzle"};
    return at(row / kLines * stride_ + row % kLines * width_ + byte / width_ * leading_ +
              byte % width_);
  }

  // A line runs across the rows, and this piece starts at `row`. With a swizzle, the two offsets
  // change places.
  [[nodiscard]] Spot piece_across_rows(size_t row, size_t k) const {
    const size_t byte = row * sizeof(uint16_t);
    const size_t across = width_ == kPiece ? stride_ : leading_,
                 along = width_ == kPiece ? leading_ : stride_;
    return at(byte / width_ * across + byte % width_ + k / kLines * along + k % kLines * width_);
  }

 private:
  static size_t bytes_in(uint64_t field) { return (field & 0x3fff) << 4; }

  [[nodiscard]] Spot at(size_t offset) const {
    return {start_.owner, start_.array, swizzled(start_.offset + offset, width_, first_line_)};
  }

  Spot start_;
  size_t leading_, stride_, first_line_, width_;
};

}  // namespace

void read_operand(Thread& thread, uint32_t ticket, const OperandRequest& request) {
  constexpr size_t kPiece = Descriptor::kPiece, kElement = sizeof(uint16_t);
  const Descriptor descriptor(thread, request.descriptor);
  const auto read = [&](const Spot& piece) {
    begin_access(thread, ticket, piece, kPiece, SiteKind::Read);
    check_source(thread, piece, kPiece, "wgmma");
    return static_cast<const uint8_t*>(piece.bytes());
  };
  const size_t rows_at_once = request.is_transposed ? kPiece / kElement : 1;
  const size_t bytes_at_once = kPiece / rows_at_once;
  for (size_t row = 0; row < request.rows; row += rows_at_once) {
    for (size_t byte = 0; byte < request.row_bytes; byte += bytes_at_once) {
      const size_t source_row = request.first_row + row;
      const uint8_t* const piece =
          read(request.is_transposed ? descriptor.piece_across_rows(source_row, byte / kElement)
                                     : descriptor.piece_of_row(source_row, byte));
      for (size_t i = 0; i < rows_at_once; ++i)
        std::memcpy(request.to + (row + i) * request.pitch + byte, piece + i * bytes_at_once,
                    bytes_at_once);
    }
  }
}

}  // namespace lab::emu::hopper
