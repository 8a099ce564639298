// Each parent leaves out the one thing that would put two accesses in order.
#include "setup.cuh"

__global__ void produce(float* x) { *x = 1; }  // FAULT race

__global__ void reads_too_soon(float* x) {
  produce<<<1, 1>>>(x);
  x[1] = *x;  // FAULT race runs beside its parent
}

__global__ void consume(float* x) { x[0] = x[1]; }  // FAULT race

__global__ void launches_before_the_barrier(float* x) {
  if (threadIdx.x == 32) x[1] = 2;  // FAULT race __syncthreads()
  if (threadIdx.x == 33) consume<<<1, 1>>>(x);
}

__global__ void leaf(float* x) { x[0] = x[1]; }  // FAULT race
__global__ void middle(float* x) { leaf<<<1, 1, 0, cudaStreamTailLaunch>>>(x); }

__global__ void writes_after_the_launch(float* x) {
  middle<<<1, 1>>>(x);
  x[1] = 2;  // FAULT race
}

__global__ void from_blocks(float* x) { *x += 1; }  // FAULT race a default stream of its own
__global__ void one_from_each_block(float* x) { from_blocks<<<1, 1>>>(x); }

__global__ void forgotten(float* x) { *x += 1; }  // FAULT race
__global__ void forgets_two(float* x) {
  for (int i = 0; i < 2; ++i) forgotten<<<1, 1, 0, cudaStreamFireAndForget>>>(x);
}

__global__ void in_streams(float* x) { *x += 1; }  // FAULT race
__global__ void makes_two_streams(float* x) {
  for (int i = 0; i < 2; ++i) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    in_streams<<<1, 1, 0, stream>>>(x);
    cudaStreamDestroy(stream);
  }
}

__global__ void after_the_event(float* x) { *x += 1; }  // FAULT race
__global__ void records_too_soon(float* x) {
  cudaStream_t side;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, side);
  after_the_event<<<1, 1, 0, side>>>(x);
  cudaStreamWaitEvent(nullptr, event, 0);
  after_the_event<<<1, 1>>>(x);
}

__global__ void beside_a_fill(float* x) { x[1] = x[0]; }  // FAULT race
__global__ void fills_aside(float* x) {
  cudaMemsetAsync(x, 0, sizeof(float), nullptr);  // FAULT race
  beside_a_fill<<<1, 1, 0, cudaStreamFireAndForget>>>(x);
}

int main() {
  reads_too_soon<<<1, 1>>>(device_floats(2));
  launches_before_the_barrier<<<1, 64>>>(device_floats(2));
  writes_after_the_launch<<<1, 1>>>(device_floats(2));
  one_from_each_block<<<2, 1>>>(device_floats(2));
  forgets_two<<<1, 1>>>(device_floats(2));
  makes_two_streams<<<1, 1>>>(device_floats(2));
  records_too_soon<<<1, 1>>>(device_floats(2));
  fills_aside<<<1, 1>>>(device_floats(2));
}
