// where the unfused DLRM spends its time
//
// Each stage of dlrm/01_per_operation.cu, timed by itself. The counts follow from the sizes.
#include <cstdio>
#include <functional>
#include <vector>

#include "../dlrm/01_per_operation.cu"
#include "timing/median.cuh"

constexpr int kBatch = lab::kOnGpu ? 16384 : 8, kRows = lab::kOnGpu ? 20000 : 10;

std::vector<float> wavy(size_t count) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = float(i * 7919 % 1009) / 2018 - 0.25f;
  return values;
}

struct Stage {
  const char* name;
  int launches, floats_written, multiply_adds;  // the last two for each sample
  std::function<void()> run;
};

int main() {
  std::vector<int> chosen(kBatch * kTables);
  for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = i * 2654435761u / 256 % kRows;
  lab::DeviceArray<int> ids(chosen);
  lab::DeviceArray<float> dense(wavy(kBatch * kDense)), tables(wavy(kTables * kRows * kWidth));
  lab::DeviceArray<float> weights(wavy(kHidden * kFeatures)), by_stage(kBatch), whole(kBatch);
  const float* w = weights.data();  // large enough to serve every layer
  const Activations a(kBatch);

  const Stage stages[] = {
      {"bottom MLP", 2, kHidden + kWidth, kHidden * (kDense + kWidth),
       [&] { bottom_mlp(dense.data(), w, w, a, kBatch); }},
      {"look-ups, stack", kTables + 1, (kTables + kVectors) * kWidth, 0,
       [&] { embed(tables.data(), ids.data(), a, kBatch, kRows); }},
      {"interaction", 2, kVectors * kVectors + kFeatures, kVectors * kVectors * kWidth,
       [&] { interact(a, kBatch); }},
      {"top MLP", 2, kHidden + 1, kHidden * (kFeatures + 1),
       [&] { top_mlp(w, w, a, by_stage.data(), kBatch); }},
  };
  printf("batch = %d; bytes and multiply-adds are for each sample\n", kBatch);
  printf("%-16s %8s %14s %14s %9s\n", "stage", "launches", "bytes written", "multiply-adds",
         "time");
  for (const Stage& stage : stages) {
    stage.run();
    printf("%-16s %8d %14d %14d", stage.name, stage.launches, 4 * stage.floats_written,
           stage.multiply_adds);
    lab::print_time(lab::median_time(stage.run));
    printf("\n");
  }
  solve(dense.data(), ids.data(), tables.data(), w, w, w, w, whole.data(), kBatch, kRows);
  lab::check(cudaGetLastError());
  return by_stage.to_host() == whole.to_host() ? 0 : 1;  // the stages are the whole model
}
