// Threads write global memory that a bulk copy of the same launch then uses, with no proxy fence
// that covers it.
// lab: needs sm_90a
#include "../hopper.cuh"

__global__ void fence_for_shared_only(int* data) {
  data[threadIdx.x] = 1;  // FAULT race a bulk copy reads it with no proxy fence
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0) fetch_first(data);  // FAULT race fence.proxy.async.global
}

__global__ void handed_over(int* data, int* flag) {
  if (blockIdx.x == 0) {
    data[0] = 1;  // FAULT race no proxy fence
    __threadfence();
    atomicExch(flag, 1);
    return;
  }
  proxy_fence();  // too early
  while (atomicAdd(flag, 0) == 0) {
  }
  __threadfence();
  fetch_first(data);
}

__global__ void counted(int* data) {
  atomicAdd(data, 1);  // FAULT race no proxy fence
  __syncthreads();
  if (threadIdx.x == 0) fetch_first(data);
}

__global__ void stored_over(int* data) {
  __shared__ alignas(16) int tile[32];
  tile[threadIdx.x] = 2;
  proxy_fence();
  data[threadIdx.x] = 1;  // FAULT race a bulk copy overwrites it with no proxy fence
  __syncthreads();
  if (threadIdx.x == 0) store(data, tile, sizeof tile), wait_for_stores();
}

int main() {
  fence_for_shared_only<<<1, 32>>>(managed<int>(32));
  handed_over<<<2, 1>>>(managed<int>(32), managed<int>(1));
  counted<<<1, 32>>>(managed<int>(32));
  stored_over<<<1, 32>>>(managed<int>(32));
}
