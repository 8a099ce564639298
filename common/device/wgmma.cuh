// wgmma: a warpgroup (four warps, the first a multiple of four) multiplies 64 x 16 by 16 x N in the
// background, reading shared memory by itself. All 128 threads make each of these calls:
//
//   wgmma_begin(d);  wgmma(d, a, b); ...  wgmma_commit();  ...  wgmma_wait<0>(d);
//
// Warp w holds rows 16w to 16w + 15 of the result as `float d[N / 8][4]`, where d[j] is mma.cuh's
// D fragment for columns 8j to 8j + 7. N is 64, 128 or 256; or 96, if A is in registers.
#pragma once

#include "device/mma.cuh"

namespace lab {

constexpr int kWarpgroup = 128;

// The same in all lanes, in a way that the compiler can see: what is computed from it stays in the
// warp's uniform registers, where wgmma takes its descriptors from.
__device__ inline int warpgroup_index() {
  return __shfl_sync(0xffffffff, int(threadIdx.x) / kWarpgroup, 0);
}

// setmaxnreg: a warpgroup lowers or raises its threads' registers to a multiple of 8 from 24 to
// 256. The kernel needs __launch_bounds__(threads, 1), and one branch of an if for each role.
template <int kRegisters>
__device__ inline void shrink_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(kRegisters));
}
template <int kRegisters>
__device__ inline void grow_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(kRegisters));
}

// Where an operand lies in shared memory. Offsets are in units of 16 bytes.
//   bits 0-13 start   16-29 leading offset   32-45 stride offset   62-63 swizzle (1: 128 B, 2: 64
//   B)
struct Descriptor {
  __device__ Descriptor(const void* start, uint32_t leading_bytes, uint32_t stride_bytes,
                        uint32_t swizzle)
      : low((shared_address(start) & 0x3ffff) >> 4 | leading_bytes >> 4 << 16),
        high(stride_bytes >> 4 | swizzle << 30) {}

  // The operand that starts so many bf16 further on, counted as if there were no swizzle.
  __device__ Descriptor operator+(int elements) const {
    Descriptor moved = *this;
    moved.low += elements / 8;
    return moved;
  }
  [[nodiscard]] __device__ uint64_t bits() const { return uint64_t{high} << 32 | low; }

  uint32_t low, high;
};

// A swizzled box whose rows run along k: A as [m][kColumns], or B as [n][kColumns]. `first_row` is
// a multiple of 8 rows into the box. Add 16 for each step along k.
template <int kColumns = 64>
__device__ inline Descriptor k_major(const bf16* first_row) {
  static_assert(kColumns == 64 || kColumns == 32, "rows are 128 or 64 bytes, and swizzled as such");
  return {first_row, 16, 8 * kColumns * sizeof(bf16), kColumns == 64 ? 1 : 2};
}

// Swizzled boxes whose rows run along n: B as [n / 64][box_rows along k][64], for wgmma<true>.
// Add 16 * 64 for each step along k.
__device__ inline Descriptor mn_major(const bf16* first_row, int box_rows) {
  return {first_row, uint32_t(box_rows) * 128, 8 * 128, 1};
}

// The compiler does not know that wgmma goes on using registers after it is issued. This emits
// nothing, but keeps other uses of them on their own side of it.
template <int kTiles>
__device__ inline void pin_registers(float (&d)[kTiles][4]) {
#pragma unroll
  for (int j = 0; j < kTiles; ++j) {  // nvcc 13.0 does not always unroll a loop over a range
    asm volatile("" : "+f"(d[j][0]), "+f"(d[j][1]), "+f"(d[j][2]), "+f"(d[j][3])::"memory");
  }
}
template <int kTiles>
__device__ inline void pin_registers(uint32_t (&a)[kTiles][4]) {
#pragma unroll
  for (auto& tile : a) {
    asm volatile("" : "+r"(tile[0]), "+r"(tile[1]), "+r"(tile[2]), "+r"(tile[3])::"memory");
  }
}

// For accumulators that the first wgmma will replace. They need no value, but if they have none,
// CUDA 12's ptxas may wait for each wgmma before it starts the next (its warning C7515).
template <int kTiles>
__device__ inline void define_registers([[maybe_unused]] float (&d)[kTiles][4]) {
#if __CUDACC_VER_MAJOR__ < 13
#pragma unroll
  for (auto& tile : d) tile[0] = tile[1] = tile[2] = tile[3] = 0;
#endif
}

// wgmma.fence: opens a batch, after other instructions have written the registers that it uses.
template <class... Registers>
__device__ inline void wgmma_begin(Registers&... registers) {
  (pin_registers(registers), ...);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void wgmma_commit() {
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

// Waits for all but the newest kPending batches. Until then their registers and their shared memory
// must be left alone. Name the registers that are about to be used.
template <int kPending, class... Registers>
__device__ inline void wgmma_wait(Registers&... registers) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
  (pin_registers(registers), ...);
}

// An asm statement has to spell out every register, so macros write the lists.
// clang-format off
#define LAB_D8(j) "+f"(d[j][0]), "+f"(d[j][1]), "+f"(d[j][2]), "+f"(d[j][3])
#define LAB_D32(j) LAB_D8(j), LAB_D8((j) + 1), LAB_D8((j) + 2), LAB_D8((j) + 3)
#define LAB_D64 LAB_D32(0), LAB_D32(4)
#define LAB_D80 LAB_D64, LAB_D8(8), LAB_D8(9)
#define LAB_D96 LAB_D80, LAB_D8(10), LAB_D8(11)
#define LAB_D128 LAB_D96, LAB_D32(12)
#define LAB_D256 LAB_D128, LAB_D32(16), LAB_D32(20), LAB_D32(24), LAB_D32(28)
#define LAB_NAMES64 \
  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15," \
  "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31"
#define LAB_NAMES80 LAB_NAMES64 ",%32,%33,%34,%35,%36,%37,%38,%39"
#define LAB_NAMES96 LAB_NAMES80 ",%40,%41,%42,%43,%44,%45,%46,%47"
#define LAB_NAMES128 LAB_NAMES96 "," \
  "%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define LAB_NAMES256 LAB_NAMES128 "," \
  "%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79," \
  "%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95," \
  "%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111," \
  "%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
// `flag` names the operand that becomes the predicate p: whether to add to D or to replace it.
#define LAB_WGMMA(kind, n, k, flag, operands, ...)                                        \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, " flag ", 0; wgmma.mma_async" kind         \
               ".sync.aligned.m64n" #n "k" #k ".f32.bf16.bf16 {" LAB_NAMES##n "}, "       \
               operands "; }" : LAB_D##n : "r"(int(accumulate)), __VA_ARGS__)
// clang-format on

// D += A B, or D = A B unless `accumulate`. A is k_major(); so is B, or mn_major() if kTransposedB.
template <bool kTransposedB = false, int kTiles>
__device__ inline void wgmma(float (&d)[kTiles][4], Descriptor a, Descriptor b,
                             bool accumulate = true) {
#define LAB_INPUTS "l"(a.bits()), "l"(b.bits()), "n"(int(kTransposedB))
  if constexpr (kTiles == 8) {
    LAB_WGMMA("", 64, 16, "%32", "%33, %34, p, 1, 1, 0, %35", LAB_INPUTS);
  } else if constexpr (kTiles == 16) {
    LAB_WGMMA("", 128, 16, "%64", "%65, %66, p, 1, 1, 0, %67", LAB_INPUTS);
  } else {
    static_assert(kTiles == 32, "N is 64, 128 or 256");
    LAB_WGMMA("", 256, 16, "%128", "%129, %130, p, 1, 1, 0, %131", LAB_INPUTS);
  }
#undef LAB_INPUTS
}

// The same with A in registers: each warp holds its 16 rows as mma.cuh's A fragment.
template <bool kTransposedB = false, int kTiles>
__device__ inline void wgmma(float (&d)[kTiles][4], const uint32_t (&a)[4], Descriptor b,
                             bool accumulate = true) {
#define LAB_INPUTS "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b.bits()), "n"(int(kTransposedB))
  if constexpr (kTiles == 8) {
    LAB_WGMMA("", 64, 16, "%32", "{%33, %34, %35, %36}, %37, p, 1, 1, %38", LAB_INPUTS);
  } else if constexpr (kTiles == 12) {
    LAB_WGMMA("", 96, 16, "%48", "{%49, %50, %51, %52}, %53, p, 1, 1, %54", LAB_INPUTS);
  } else if constexpr (kTiles == 16) {
    LAB_WGMMA("", 128, 16, "%64", "{%65, %66, %67, %68}, %69, p, 1, 1, %70", LAB_INPUTS);
  } else {
    static_assert(kTiles == 32, "N is 64, 96, 128 or 256");
    LAB_WGMMA("", 256, 16, "%128", "{%129, %130, %131, %132}, %133, p, 1, 1, %134", LAB_INPUTS);
  }
#undef LAB_INPUTS
}

// 64 x 32 by 32 x 256, where A is 2:4 sparse and only its 64 x 16 kept values are stored. Lanes
// 2 * kSelector and 2 * kSelector + 1 of every four say where they belong: see lecture 11.
template <int kSelector>
__device__ inline void wgmma_sparse(float (&d)[32][4], Descriptor a, Descriptor b,
                                    uint32_t metadata, bool accumulate = true) {
  LAB_WGMMA(".sp", 256, 32, "%128", "%129, %130, %131, %132, p, 1, 1, 0, 0", "l"(a.bits()),
            "l"(b.bits()), "r"(metadata), "n"(kSelector));
}

}  // namespace lab
