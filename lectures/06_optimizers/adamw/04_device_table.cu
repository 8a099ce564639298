// Keep the list on the device: one launch, however many tensors.
//
// A model's tensors stay where they are from step to step, so a table of them can be copied over
// once. With no limit on its size, it can also name each block's tensor outright, with no search.
#include <memory>

#include "adamw.cuh"
#include "device/cuda_check.cuh"

struct Job {
  unsigned tensor, chunk;
};

std::vector<Job> jobs_for(const std::vector<Tensor>& tensors) {
  std::vector<Job> jobs;
  for (unsigned t = 0; t < tensors.size(); ++t) {
    for (unsigned chunk = 0; chunk < chunks_in(tensors[t].size); ++chunk)
      jobs.push_back({t, chunk});
  }
  return jobs;
}

struct Table {
  explicit Table(const std::vector<Tensor>& list)
      : list(list), tensors(list), jobs(jobs_for(list)) {}
  std::vector<Tensor> list;
  lab::DeviceArray<Tensor> tensors;
  lab::DeviceArray<Job> jobs;
};

__global__ void adamw(const Tensor* tensors, const Job* jobs, Step step) {
  const Job job = jobs[blockIdx.x];
  const Tensor tensor = tensors[job.tensor];
  update_chunk(tensor, job.chunk, step);
}

void solve(float* params, const float* grads, float* means, float* squares,
           const size_t* host_sizes, int count, int steps) {
  const auto tensors = list_tensors(params, grads, means, squares, host_sizes, count);
  if (tensors.empty()) return;
  // A stale table would update memory that is no longer the model's, so compare on every call.
  static std::unique_ptr<Table> table;
  if (!table || table->list != tensors) table = std::make_unique<Table>(tensors);
  for (int step = 1; step <= steps; ++step) {
    adamw<<<table->jobs.size(), kThreads>>>(table->tensors.data(), table->jobs.data(), Step(step));
  }
}
