// A linear layer, forward and back to its input, with an epilogue that hides behind the next tile.
//
// As in lecture 15, a warp parks its 16 x 256 results as bf16, and sends them a panel at a time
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

  // The pauses give each panel's `other` the time to arrive.
  __device__ void meanwhile(Tile /*tile*/, int step, const Stage& /*stage*/) {
    if (step % kStepsPerPanel == kStepsPerPanel - 1 && panels_left_ > 0) send();
  }

  __device__ void take(Tile tile, const Sums& sums) {
    while (panels_left_ > 0) send();  // nothing, unless the sum is a short one
#pragma unroll
    for (int i = 0; i < 64; ++i)
      parked_[i / 4][i % 4] = pack_bf16(sums[i / 2][i % 2 * 2], sums[i / 2][i % 2 * 2 + 1]);
    row_ = tile.row + Outbox::kRows * warp_, panel_ = tile.column / kPanel;
    panels_left_ = min(kTileN, to_.columns - tile.column) / kPanel;
    fetch();
  }

  __device__ void finish() {
    while (panels_left_ > 0) send();
    wait_for_stores<0>();
  }

 private:
  static constexpr int kStepsPerPanel = 2;
  static constexpr bool kReads = Epilogue::kOther == Other::Read;
  static constexpr bool kWrites = Epilogue::kOther == Other::Written;

  __device__ static int lane() { return threadIdx.x % 32; }

  // Starts to load what the next panel needs. Each lane gets the bias of two columns.
  __device__ void fetch() {
    if (Epilogue::kBias) bias_ = to_.bias[32 * panel_ + lane()];
    if (kReads && lane() == 0) {
      fetched_.arrive_expecting(Outbox::kRows * kPanel * sizeof(bf16));
      load_box(other_, to_.other, panel_, row_, 0, fetched_);
    }
  }

  // The epilogue on columns 16j to 16j + 15 of the panel, which are in the layout of ldmatrix.
  __device__ void apply(int j, uint32_t (&other)[4]) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int holder = 8 * j + 4 * half + lane() % 4;
      const Two bias = as_two(Epilogue::kBias ? __shfl_sync(kAllLanes, bias_, holder) : 0);
#pragma unroll
      for (int i = 2 * half; i < 2 * half + 2; ++i) {
        Two x = as_two(parked_[j][i]), beside = as_two(other[i]);
        if (Epilogue::kBias) x = __hadd2(x, bias);
        Epilogue::apply(x, beside);
        parked_[j][i] = as_bits(x), other[i] = as_bits(beside);
      }
    }
  }

  // Sends the first panel that is parked.
  __device__ void send() {
    const auto place = [](int j) { return swizzled(lane() % 16, 16 * j + lane() / 16 * 8); };
    uint32_t other[4][4] = {};
    if (kReads) fetched_.wait(parity_), parity_ ^= 1;
#pragma unroll
    for (int j = 0; kReads && j < 4; ++j) load_matrices(other[j], &other_[place(j)]);
    if (lane() == 0) wait_for_stores<0>();
    __syncwarp();  // the last panel has left the boxes
#pragma unroll
    for (int j = 0; j < 4; ++j) {
      apply(j, other[j]);
      store_matrices(&out_[place(j)], parked_[j]);
      if (kWrites) store_matrices(&other_[place(j)], other[j]);
    }
    publish_shared_stores();
    __syncwarp();  // every lane has done with its rows
    if (lane() == 0) {
      store_box(to_.out, panel_, row_, 0, out_);
      if (kWrites) store_box(to_.other, panel_, row_, 0, other_);
      commit_stores();
    }
    ++panel_;
    if (--panels_left_ > 0) fetch();
    move_up();
  }

  // Registers cannot be indexed by a variable, so the next panel becomes the first.
  __device__ void move_up() {
#pragma unroll
    for (int i = 0; i < 48; ++i) parked_[i / 4][i % 4] = parked_[i / 4 + 4][i % 4];
  }

  int warp_;
  bf16 *out_, *other_;
  Mbarrier& fetched_;
  const Destination& to_;
  uint32_t parked_[16][4], bias_ = 0;
  int row_ = 0, panel_ = 0, panels_left_ = 0, parity_ = 0;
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
