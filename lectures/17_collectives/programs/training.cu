// Data-parallel training: each rank takes part of the batch, and an all-reduce adds the gradients.
// lab: needs 8 devices
#include <cstdio>
#include <memory>

#include "../collectives.cuh"
#include "../model.cuh"

struct Result {
  double difference = 0;  // the largest, between any rank's weights and the one-rank run's
  bool identical = true;  // every rank ended with the same bits
  int rounds = 0;
  size_t sent = 0, sent_early = 0;  // bytes from rank 0; early is before its backward pass is over
};

Result train(int size, int bucket_layers, const OneRankRun& alone) {
  static lab::Ranks compute, network;  // two streams for each rank
  compute.begin(size);
  lab::check(cudaSetDevice(0));
  network.begin(size);
  Arrays room = network.allocate<float>(kParameters + size);
  std::vector<std::unique_ptr<Replica>> replicas;
  replicas.reserve(size);
  for (int r = 0; r < size; ++r)
    replicas.push_back(std::make_unique<Replica>(r, size, compute.stream(r)));
  auto on_every_rank = [&](auto action) {
    for (int r = 0; r < size; ++r) compute.stream(r), action(*replicas[r]);
  };

  Result result;
  for (int step = 0; step < kSteps; ++step) {
    on_every_rank([](Replica& replica) { replica.forward(); });
    for (int layer = kLayers - 1; layer >= 0; --layer) {
      on_every_rank([&](Replica& replica) { replica.backward(layer); });
      if (layer % bucket_layers != 0) continue;

      // A bucket is full. It travels while the compute streams go on to the earlier layers.
      Arrays bucket{};
      for (int r = 0; r < size; ++r) bucket[r] = replicas[r]->gradients(layer);
      size_t before = network.traffic().sent_by(0);
      network.follow(compute);
      reduce_scatter(network, bucket, bucket_layers * kLayerSize, room);
      all_gather(network, bucket, bucket_layers * kLayerSize);
      if (layer > 0) result.sent_early += network.traffic().sent_by(0) - before;
    }
    compute.follow(network);  // the update needs every bucket
    on_every_rank([](Replica& replica) { replica.update(); });
  }

  std::vector<float> first;
  on_every_rank([&](Replica& replica) {
    std::vector<float> weights = replica.current_weights();
    if (first.empty()) first = weights;
    result.identical &= weights == first;
    result.difference = std::max(result.difference, alone.difference(weights));
  });
  network.end();
  compute.end();
  result.rounds = network.traffic().rounds;
  result.sent = network.traffic().sent_by(0);
  return result;
}

int main(int argc, char** argv) {
  const OneRankRun alone;
  bool right = alone.last_loss < alone.first_loss;
  printf("%d layers, %d samples, %d steps; alone, the loss falls from %.3f to %.3f\n", kLayers,
         kBatch, kSteps, alone.first_loss, alone.last_loss);
  printf("       layers in    rounds   bytes a step   sent during\n");
  printf("ranks   a bucket    a step    from a rank      backward   against one rank\n");
  for (int size : lab::rank_counts(argc, argv)) {
    for (int bucket_layers : {kLayers, 2, 1}) {
      Result result = train(size, bucket_layers, alone);
      bool same = result.identical && result.difference <= OneRankRun::kTolerance;
      printf("%5d %10d %9d %14zu %12.0f%%   %s\n", size, bucket_layers, result.rounds / kSteps,
             result.sent / kSteps,
             100.0 * double(result.sent_early) / double(std::max<size_t>(result.sent, 1)),
             same ? "within 1e-6" : "WRONG");
      right &= same;
    }
  }
  return right ? 0 : 1;
}
