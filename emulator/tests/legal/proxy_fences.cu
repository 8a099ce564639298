// The places where a proxy fence may stand, and those where none is needed.
// lab: needs sm_90a
#include "../hopper.cuh"

__device__ void global_fence() { asm volatile("fence.proxy.async.global;" ::: "memory"); }

__global__ void within_a_block(int* data, int* out) {
  data[threadIdx.x] = 5;
  global_fence();
  __syncthreads();
  if (threadIdx.x == 0) *out = fetch_first(data);
}

enum Place { kBeforeThreadfence, kAfterThreadfence, kInReader };

__global__ void between_blocks(int* data, int* flag, int* out, Place place) {
  if (blockIdx.x == 0) {
    data[0] = 6;
    if (place == kBeforeThreadfence) proxy_fence();
    __threadfence();
    if (place == kAfterThreadfence) global_fence();
    atomicExch(flag, 1);
    return;
  }
  while (atomicAdd(flag, 0) == 0) {
  }
  __threadfence();
  if (place == kInReader) global_fence();
  *out = fetch_first(data);
}

__global__ void fill(int* data) { data[threadIdx.x] = 7; }
__global__ void after_a_kernel(const int* data, int* out) { *out = fetch_first(data); }

// The store and the load take the same path.
__global__ void after_a_bulk_store(int* data, int* out) {
  __shared__ alignas(16) int tile[4];
  for (int& element : tile) element = 8;
  asm volatile("fence.proxy.async::generic.release.sync_restrict::shared::cta.cluster;" ::
                   : "memory");
  store(data, tile, sizeof tile), wait_for_stores();
  *out = fetch_first(data);
}

// The stores have a fence before the first copy. Neither the barriers' set-up nor the loads do.
__global__ void refilled(const int* in, int* out) {
  __shared__ alignas(16) int tile[32];
  __shared__ uint64_t full, empty;
  tile[threadIdx.x] = 0;
  proxy_fence();
  set_up(full, 1), set_up(empty, 32);
  for (int lap = 0; lap < 3; ++lap) {
    if (threadIdx.x == 0) {
      wait(empty, (lap + 1) % 2);
      expect(full, sizeof tile), load(tile, in + 32 * lap, sizeof tile, full);
    }
    wait(full, lap % 2);
    out[threadIdx.x] += tile[threadIdx.x];
    arrive(empty);
  }
}

int main() {
  int *data = managed<int>(32), *out = managed<int>(6), *sums = managed<int>(32);
  within_a_block<<<1, 32>>>(data, out);
  for (Place place : {kBeforeThreadfence, kAfterThreadfence, kInReader})
    between_blocks<<<2, 1>>>(managed<int>(32), managed<int>(1), out + 1 + place, place);
  fill<<<1, 32>>>(data);
  after_a_kernel<<<1, 1>>>(data, out + 4);
  after_a_bulk_store<<<1, 1>>>(data, out + 5);
  refilled<<<1, 32>>>(managed<int>(96, 1), sums);
  cudaDeviceSynchronize();
  EXPECT(out[0] == 5 && out[1] == 6 && out[2] == 6 && out[3] == 6 && out[4] == 7 && out[5] == 8);
  EXPECT(sums[1] == 1 + 33 + 65);
}
