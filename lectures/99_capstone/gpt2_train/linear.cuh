// A linear layer, forward and back to its input, with an epilogue that hides behind the next tile.
//
// As in lecture 15, a warp parks its 16 x 256 results as bf16, and sends them a part at a time
// while the tensor cores work on. That is when the bias, the GELU or the residual is applied.
#pragma once

#include "device/reduce.cuh"
#include "epilogues.cuh"
#include "product.cuh"

namespace train {

struct Destination {
  Destination(Matrix out, Matrix other, const bf16* bias)
      : out(out.map(Outbox::kRows, 1)),
        other(other.map(Outbox::kRows, 1)),
        bias(reinterpret_cast<const uint32_t*>(bias)),
        columns(out.columns) {}
  CUtensorMap out, other;
  const uint32_t* bias;  // in pairs
  int columns;
};

// An Ending for product.cuh. Of the warp's two boxes, one is for the result and one for `other`.
template <class Epilogue>
class Delivery {
 public:
  using Target = Destination;

  __device__ Delivery(ProductShared& shared, const Destination& to)
      : warp_(warp_index()),
        out_(shared.outboxes[warp_].boxes[0]),
        other_(shared.outboxes[warp_].boxes[1]),
        fetched_(shared.fetched[warp_]),
        to_(to) {}

  // A panel goes every three steps. The pause gives the next one's `other` the time to arrive.
  __device__ void meanwhile(Tile /*tile*/, int step, const Stage& /*stage*/) {
    if (step % 3 >= 3 - kPartsInPanel && sent_ < parts_) send_next();
  }

  __device__ void take(Tile tile, const Sums& sums) {
    while (sent_ < parts_) send_next();  // nothing, unless the sum is a short one
#pragma unroll
    for (int i = 0; i < 64; ++i)
      parked_[i / 4][i % 4] = pack_bf16(sums[i / 2][i % 2 * 2], sums[i / 2][i % 2 * 2 + 1]);
    row_ = tile.row + Outbox::kRows * warp_, panel_ = tile.column / kPanel;
    sent_ = 0, parts_ = min(kTileN, to_.columns - tile.column) / kPanel * kPartsInPanel;
    fetch();
  }

  __device__ void finish() {
    while (sent_ < parts_) send_next();
    wait_for_stores<0>();
  }

 private:
  static constexpr bool kReads = Epilogue::kOther == Other::Read;
  static constexpr bool kWrites = Epilogue::kOther == Other::Written;
  // A panel is four squares of 16 x 16. GELU on all four would outlast the step that hides it.
  static constexpr int kPartsInPanel = kWrites ? 2 : 1, kSquares = 4 / kPartsInPanel;

  __device__ static int lane() { return threadIdx.x % 32; }

  // Starts to load what the next panel needs. Each lane gets the bias of two columns.
  __device__ void fetch() {
    if (Epilogue::kBias) bias_ = to_.bias[32 * panel_ + lane()];
    if (kReads && lane() == 0) {
      fetched_.arrive_expecting(Outbox::kRows * kPanel * sizeof(bf16));
      load_box(other_, to_.other, panel_, row_, 0, fetched_);
    }
  }

  // Registers cannot be indexed by a variable, so each part has code of its own.
  template <int kPart = 0>
  __device__ void send_next() {
    if (kPart == sent_) return send<kPart * kSquares>();
    if constexpr (kPart + 1 < 4 * kPartsInPanel) send_next<kPart + 1>();
  }

  template <int kFirst>
  __device__ void send() {
    const auto place = [](int square) {
      return swizzled(lane() % 16, square % 4 * 16 + lane() / 16 * 8);
    };
    uint32_t x[kSquares][4], other[kSquares][4] = {};
    if (kReads) fetched_.wait(parity_), parity_ ^= 1;
#pragma unroll
    for (int j = 0; kReads && j < kSquares; ++j) load_matrices(other[j], &other_[place(j)]);
#pragma unroll
    for (int j = 0; j < kSquares; ++j) apply(kFirst + j, x[j], other[j]);
    if (kFirst % 4 == 0) {
      if (lane() == 0) wait_for_stores<0>();
      __syncwarp();  // the last panel has left the boxes
    }
#pragma unroll
    for (int j = 0; j < kSquares; ++j) {
      store_matrices(&out_[place(kFirst + j)], x[j]);
      if (kWrites) store_matrices(&other_[place(kFirst + j)], other[j]);
    }
    ++sent_;
    if ((kFirst + kSquares) % 4 == 0) store_panel();
  }

  // Registers 0 and 1 of a square have the same two columns, and so have 2 and 3.
  __device__ void apply(int square, uint32_t (&x)[4], uint32_t (&other)[4]) const {
    uint32_t bias = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      Two value = as_two(parked_[square][i]), beside = as_two(other[i]);
      if (Epilogue::kBias) {
        if (i % 2 == 0) bias = __shfl_sync(kAllLanes, bias_, square % 4 * 8 + 2 * i + lane() % 4);
        value = __hadd2(value, as_two(bias));
      }
      Epilogue::apply(value, beside);
      x[i] = as_bits(value), other[i] = as_bits(beside);
    }
  }

  __device__ void store_panel() {
    publish_shared_stores();
    __syncwarp();  // every lane has done with its rows of both boxes
    if (lane() == 0) {
      store_box(to_.out, panel_, row_, 0, out_);
      if (kWrites) store_box(to_.other, panel_, row_, 0, other_);
      commit_stores();
    }
    ++panel_;
    if (sent_ < parts_) fetch();
  }

  int warp_;
  bf16 *out_, *other_;
  Mbarrier& fetched_;
  const Destination& to_;
  uint32_t parked_[16][4], bias_ = 0;
  int row_ = 0, panel_ = 0, sent_ = 0, parts_ = 0, parity_ = 0;
};

// y = x weights' + bias, through the epilogue.
template <class Epilogue>
void linear(Matrix y, Matrix x, Matrix weights, const bf16* bias, Matrix other) {
  launch_product<Delivery<Epilogue>>(Product<false, false>(x, weights), {y, other, bias});
}

// dx = dy weights, through the epilogue, whose `other` is what dx held before.
template <class Epilogue>
void linear_backward(Matrix dx, Matrix dy, Matrix weights) {
  launch_product<Delivery<Epilogue>>(Product<false, true>(dy, weights), {dx, dx, nullptr});
}

}  // namespace train
