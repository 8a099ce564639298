// Ampere's tensor-core and copy instructions, each under a readable name. They need sm_80, and run
// on the emulator too. Lecture 15 draws the layouts.
//
// A fragment is a matrix spread over the registers of one warp. With g = lane / 4 and
// t = 2 * (lane % 4), a lane holds these pairs of neighbours:
//
//   A, 16 x 16 bf16    a[0] = A[g][t, t+1]        a[2] = A[g][t+8, t+9]
//                      a[1] = A[g+8][t, t+1]      a[3] = A[g+8][t+8, t+9]
//   B, 16 x 8 bf16     b0   = B[t, t+1][g]        b1   = B[t+8, t+9][g]
//   D, 16 x 8 float    d[0], d[1] = D[g][t, t+1]  d[2], d[3] = D[g+8][t, t+1]
#pragma once

#include <cuda_bf16.h>

#include <cstdint>

namespace lab {

using bf16 = __nv_bfloat16;

// PTX names a place in shared memory by a 32-bit offset.
__device__ inline uint32_t shared_address(const void* pointer) {
  return uint32_t(__cvta_generic_to_shared(pointer));
}

// Rounds two neighbours into one register, the first in the low half.
__device__ inline uint32_t pack_bf16(float first, float second) {
  uint32_t pair;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
  return pair;
}

// D += A B, by all 32 lanes together.
__device__ inline void mma_16x8x16(float (&d)[4], const uint32_t (&a)[4], uint32_t b0,
                                   uint32_t b1) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

// The same for a 2:4 sparse A of 16 x 32. `a` holds its 16 x 16 kept values, and b[i] is
// B[8i + t, 8i + t+1][g]. Lanes 2 * kSelector and 2 * kSelector + 1 of every four say where the
// values belong: see lecture 11.
template <int kSelector>
__device__ inline void mma_sparse_16x8x32(float (&d)[4], const uint32_t (&a)[4],
                                          const uint32_t (&b)[4], uint32_t metadata) {
  asm volatile(
#if defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1205
      "mma.sp"
#else
      "mma.sp::ordered_metadata"
#endif
      ".sync.aligned.m16n8k32.row.col.f32.bf16.bf16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9, %10, %11}, {%0, %1, %2, %3}, %12, %13;"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(b[2]), "r"(b[3]),
        "r"(metadata), "n"(kSelector));
}

// ldmatrix: the warp loads four 8 x 8 matrices of 16-bit elements from shared memory. Lane 8i + r
// points at row r of matrix i, which is 16 aligned bytes. Each lane gets out[i] = Mi[g][t, t+1].
__device__ inline void load_matrices(uint32_t (&out)[4], const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3])
               : "r"(shared_address(row))
               : "memory");
}

// The same, but out[i] = Mi[t, t+1][g]: a B fragment from a matrix whose rows run along n.
__device__ inline void load_matrices_transposed(uint32_t (&out)[4], const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(out[0]), "=r"(out[1]), "=r"(out[2]), "=r"(out[3])
               : "r"(shared_address(row))
               : "memory");
}

// cp.async: starts to copy 16 aligned bytes, passing through no register. Unless `inside`, it reads
// nothing and writes zeros.
__device__ inline void copy_async(void* shared, const void* global, bool inside = true) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
               :
               : "r"(shared_address(shared)), "l"(global), "r"(inside ? 16 : 0)
               : "memory");
}

// Closes a group: the copies that this thread has started since the last call. It may be empty.
__device__ inline void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

// Waits for all but this thread's newest kPending groups. Other threads' copies take a barrier too.
template <int kPending>
__device__ inline void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(kPending) : "memory");
}

}  // namespace lab
