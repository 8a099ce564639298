// wgmma for this network's three widths. A is in registers, and a step along k is 32 bytes.
#pragma once

#include "device/wgmma.cuh"

// clang-format off
#define MLP_D24 LAB_D8(0), LAB_D8(1), LAB_D8(2)
#define MLP_D40 MLP_D24, LAB_D8(3), LAB_D8(4)
#define MLP_NAMES24 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11"
#define MLP_NAMES40 MLP_NAMES24 ",%12,%13,%14,%15,%16,%17,%18,%19"
#define MLP_WGMMA(shape, flag, operands, ...)                                                  \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, " flag ", 0; wgmma.mma_async.sync.aligned.m64" \
               shape " " operands "; }" : __VA_ARGS__                                         \
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b.bits()), "r"(int(accumulate)))
// D += A B, or D = A B unless `accumulate`.
#define MLP_DEFINE_WGMMA(name, types, options)                                                 \
  template <int kTiles>                                                                        \
  __device__ void name(float (&d)[kTiles][4], const uint32_t (&a)[4], lab::Descriptor b,       \
                       bool accumulate = true) {                                               \
    if constexpr (kTiles == 3)                                                                 \
      MLP_WGMMA("n24" types, "%17", "{" MLP_NAMES24 "}, {%12,%13,%14,%15}, %16" options, MLP_D24); \
    else if constexpr (kTiles == 5)                                                            \
      MLP_WGMMA("n40" types, "%25", "{" MLP_NAMES40 "}, {%20,%21,%22,%23}, %24" options, MLP_D40); \
    else                                                                                       \
      MLP_WGMMA("n64" types, "%37", "{" LAB_NAMES64 "}, {%32,%33,%34,%35}, %36" options, LAB_D64); \
  }
// clang-format on

MLP_DEFINE_WGMMA(wgmma_tf32, "k8.f32.tf32.tf32", ", p, 1, 1")
MLP_DEFINE_WGMMA(wgmma_bf16, "k16.f32.bf16.bf16", ", p, 1, 1, 0")
