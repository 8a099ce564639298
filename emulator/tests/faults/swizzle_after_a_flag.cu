// 128 bytes are enough for a box, but on a card this one's pattern would start at its second row.
// lab: needs sm_90a
#include <cuda.h>

#include "../hopper.cuh"

__global__ void kernel(const __grid_constant__ CUtensorMap map, int rows) {
  __shared__ int count;
  __shared__ alignas(128) int tile[8][32];
  if (threadIdx.x == 0) count = rows;
  __syncthreads();
  for (int i = 0; i < 32 * count; ++i) tile[i / 32][i % 32 ^ i / 32 * 4] = i;
  asm volatile("fence.proxy.async;");
  asm volatile(  // FAULT misaligned alignas(1024)
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {0, 0}], [%1];" ::"l"(&map),
      "r"(shared(tile)));
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;");
}

int main() {
  void* out;
  cudaMalloc(&out, 8 * 128);
  CUtensorMap map;
  const cuuint64_t sizes[] = {32, 8}, stride = 128;
  const cuuint32_t box[] = {32, 8}, steps[] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, out, sizes, &stride, box, steps,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                         CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  kernel<<<1, 1>>>(map, 8);
  cudaDeviceSynchronize();
}
