// Threads write a tile that wgmma or a bulk store then reads, and a fence or a barrier is missing.
// lab: needs sm_90a
#include "../hopper.cuh"

__global__ void no_fence(float* out) {
  __shared__ alignas(128) uint32_t tile[kTileWords];
  for (int i = threadIdx.x; i < kTileWords; i += 128) tile[i] = 0;  // FAULT race no proxy fence
  __syncthreads();
  float d[4] = {};
  start_product(d, tile), commit_products();  // FAULT race fence.proxy.async
  wait_for_products(d);
  out[threadIdx.x] = d[0];
}

__global__ void fence_too_early(int* out) {
  __shared__ alignas(16) int tile[64];
  proxy_fence();
  tile[threadIdx.x] = 1;  // FAULT race a bulk copy reads it with no proxy fence
  __syncthreads();
  if (threadIdx.x == 0) store(out, tile, sizeof tile), wait_for_stores();
}

// st.async takes a thread's path, not the copy engine's.
__global__ void __cluster_dims__(2) sent_by_a_thread(int* out) {
  __shared__ alignas(16) int tile[4];
  __shared__ uint64_t full;
  init(full, 1), expect(full, sizeof tile);
  asm volatile(  // FAULT race no proxy fence
      "st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%2, %2, %2, %2}, [%1];"
      :
      : "r"(shared(tile)), "r"(shared(&full)), "r"(1));
  wait(full, 0);
  store(out + 4 * blockIdx.x, tile, sizeof tile), wait_for_stores();
}

int main() {
  sent_by_a_thread<<<2, 1>>>(managed<int>(8));
  no_fence<<<1, 128>>>(managed<float>(128));
  fence_too_early<<<1, 64>>>(managed<int>(64));
}
