// wgmma for an N of 32, and for every multiple of 16 from 64 to 256: see lecture 15's shapes.md.
#pragma once

#include "device/wgmma.cuh"

// Each list of registers is the one before it, and eight more.
// clang-format off
#define LAB_D112 LAB_D96, LAB_D8(12), LAB_D8(13)
#define LAB_D144 LAB_D128, LAB_D8(16), LAB_D8(17)
#define LAB_D160 LAB_D144, LAB_D8(18), LAB_D8(19)
#define LAB_D176 LAB_D160, LAB_D8(20), LAB_D8(21)
#define LAB_D192 LAB_D176, LAB_D8(22), LAB_D8(23)
#define LAB_D208 LAB_D192, LAB_D8(24), LAB_D8(25)
#define LAB_D224 LAB_D208, LAB_D8(26), LAB_D8(27)
#define LAB_D240 LAB_D224, LAB_D8(28), LAB_D8(29)
#define LAB_NAMES32 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15"
#define LAB_NAMES112 LAB_NAMES96 ",%48,%49,%50,%51,%52,%53,%54,%55"
#define LAB_NAMES144 LAB_NAMES128 ",%64,%65,%66,%67,%68,%69,%70,%71"
#define LAB_NAMES160 LAB_NAMES144 ",%72,%73,%74,%75,%76,%77,%78,%79"
#define LAB_NAMES176 LAB_NAMES160 ",%80,%81,%82,%83,%84,%85,%86,%87"
#define LAB_NAMES192 LAB_NAMES176 ",%88,%89,%90,%91,%92,%93,%94,%95"
#define LAB_NAMES208 LAB_NAMES192 ",%96,%97,%98,%99,%100,%101,%102,%103"
#define LAB_NAMES224 LAB_NAMES208 ",%104,%105,%106,%107,%108,%109,%110,%111"
#define LAB_NAMES240 LAB_NAMES224 ",%112,%113,%114,%115,%116,%117,%118,%119"
// clang-format on

namespace lab {

// D += A B, or D = A B unless `accumulate`, where both operands are k_major().
template <int kTiles>
__device__ inline void wgmma_any_width(float (&d)[kTiles][4], Descriptor a, Descriptor b,
                                       bool accumulate = true) {
#define LAB_WIDTH(n, flag, descriptors) \
  LAB_WGMMA("", n, 16, flag, descriptors ", p, 1, 1, 0, 0", "l"(a.bits()), "l"(b.bits()))
  if constexpr (kTiles == 4) {
    asm volatile(
        "{ .reg .pred p; setp.ne.b32 p, %16, 0; wgmma.mma_async.sync.aligned"
        ".m64n32k16.f32.bf16.bf16 {" LAB_NAMES32 "}, %17, %18, p, 1, 1, 0, 0; }"
        : LAB_D32(0)
        : "r"(int(accumulate)), "l"(a.bits()), "l"(b.bits()));
  } else if constexpr (kTiles == 10) {
    LAB_WIDTH(80, "%40", "%41, %42");
  } else if constexpr (kTiles == 12) {
    LAB_WIDTH(96, "%48", "%49, %50");
  } else if constexpr (kTiles == 14) {
    LAB_WIDTH(112, "%56", "%57, %58");
  } else if constexpr (kTiles == 18) {
    LAB_WIDTH(144, "%72", "%73, %74");
  } else if constexpr (kTiles == 20) {
    LAB_WIDTH(160, "%80", "%81, %82");
  } else if constexpr (kTiles == 22) {
    LAB_WIDTH(176, "%88", "%89, %90");
  } else if constexpr (kTiles == 24) {
    LAB_WIDTH(192, "%96", "%97, %98");
  } else if constexpr (kTiles == 26) {
    LAB_WIDTH(208, "%104", "%105, %106");
  } else if constexpr (kTiles == 28) {
    LAB_WIDTH(224, "%112", "%113, %114");
  } else if constexpr (kTiles == 30) {
    LAB_WIDTH(240, "%120", "%121, %122");
  } else {
    wgmma(d, a, b, accumulate);
  }
#undef LAB_WIDTH
}

}  // namespace lab
