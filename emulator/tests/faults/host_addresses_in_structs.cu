#include "setup.cuh"

__constant__ float weights[4];
__device__ float totals[4], captured[4], listed[4];

__host__ __device__ float twice(float x) { return 2 * x; }
__host__ __device__ float thrice(float x) { return 3 * x; }

struct Job {
  int count;
  const float* in;
  float (*change)(float);
};

__global__ void read(Job job, float* out) { *out = job.in[0]; }  // FAULT host-pointer `weights`

__global__ void call(const Job* jobs, float* out) {
  const Job job = jobs[0];
  *out = job.change(1);  // FAULT host-pointer function's address
}

__global__ void store(float** table) { *table[1] = 1; }

template <class Work>
__global__ void run(Work work) {
  work();
}

int main() {
  float* out = device_floats(1);
  read<<<1, 1>>>({4, weights, thrice}, out);

  const Job job{4, out, twice};
  Job* jobs;
  cudaMalloc(&jobs, sizeof job);
  cudaMemcpy(jobs, &job, sizeof job, cudaMemcpyHostToDevice);  // FAULT host-pointer function
  call<<<1, 1>>>(jobs, out);

  float* const target = captured;
  run<<<1, 1>>>([=] __device__ { *target = *out; });  // FAULT host-pointer `captured`

  float** table;
  cudaMallocManaged(&table, 2 * sizeof *table);
  table[1] = &listed[2];  // FAULT host-pointer `listed`
  table[0] = totals;
  store<<<1, 1>>>(table);
  cudaDeviceSynchronize();
}
