// A small network to train: layers of tanh(W x), fitted to fixed targets by gradient descent.
#pragma once

#include <algorithm>
#include <cmath>

#include "device/cuda_check.cuh"
#include "ranks/piece.hpp"

constexpr int kLayers = 6, kWidth = 16, kBatch = 37, kSteps = 4;
constexpr int kLayerSize = kWidth * kWidth, kParameters = kLayers * kLayerSize;
constexpr float kLearningRate = 0.2F;

// Each of these has a block for each row of its output, and a thread for each column.
__global__ void forward_layer(const float* w, const float* in, float* out) {
  float sum = 0;
  for (int k = 0; k < kWidth; ++k) sum += w[threadIdx.x * kWidth + k] * in[blockIdx.x * kWidth + k];
  out[blockIdx.x * kWidth + threadIdx.x] = tanhf(sum);
}

// The loss is half the squared error, averaged over the *whole* batch, so that the ranks' gradients
// need only be added, however unevenly the samples are shared out.
__global__ void output_error(const float* out, const float* targets, float* error) {
  int i = blockIdx.x * kWidth + threadIdx.x;
  error[i] = (out[i] - targets[i]) * (1 - out[i] * out[i]) / kBatch;
}

__global__ void weight_gradient(const float* error, const float* in, float* gradient, int samples) {
  float sum = 0;
  for (int s = 0; s < samples; ++s)
    sum += error[s * kWidth + blockIdx.x] * in[s * kWidth + threadIdx.x];
  gradient[blockIdx.x * kWidth + threadIdx.x] = sum;
}

__global__ void input_error(const float* w, const float* error, const float* in, float* earlier) {
  int i = blockIdx.x * kWidth + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < kWidth; ++j)
    sum += w[j * kWidth + threadIdx.x] * error[blockIdx.x * kWidth + j];
  earlier[i] = sum * (1 - in[i] * in[i]);
}

__global__ void descend(float* weights, const float* gradients) {
  int i = blockIdx.x * kWidth + threadIdx.x;
  weights[i] -= kLearningRate * gradients[i];
}

// Elements `first` onwards of an endless fixed sequence, spread evenly over (-range, range).
inline std::vector<float> noise(size_t first, size_t count, float range) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) {
    unsigned bits = unsigned(first + i + 1) * 2654435761U;
    bits = (bits ^ bits >> 15) * 2246822519U;
    values[i] = range * (float(bits >> 8) / (1 << 23) - 1);
  }
  return values;
}

// One rank's copy of the network, with its share of the batch, on the current device.
class Replica {
 public:
  Replica(int rank, int ranks, cudaStream_t stream)
      : samples_(lab::piece_of(kBatch, ranks, rank)), rows_(int(samples_.count)), stream_(stream) {
    upload(weights_.data(), noise(0, kParameters, 0.45F));
    upload(activation(0), noise(10'000 + samples_.first * kWidth, samples_.count * kWidth, 1));
    upload(targets_.data(), noise(20'000 + samples_.first * kWidth, samples_.count * kWidth, 0.5F));
  }

  // With more ranks than samples, a rank has none, and its gradient is zero.
  void forward() {
    if (rows_ == 0) return;
    for (int l = 0; l < kLayers; ++l)
      forward_layer<<<rows_, kWidth, 0, stream_>>>(weights(l), activation(l), activation(l + 1));
    output_error<<<rows_, kWidth, 0, stream_>>>(activation(kLayers), targets_.data(),
                                                error(kLayers - 1));
  }

  // From the last layer to the first. After it, that layer's gradient can be sent.
  void backward(int l) {
    weight_gradient<<<kWidth, kWidth, 0, stream_>>>(error(l), activation(l), gradients(l), rows_);
    if (l > 0 && rows_ > 0)
      input_error<<<rows_, kWidth, 0, stream_>>>(weights(l), error(l), activation(l), error(l - 1));
  }

  void update() { descend<<<kParameters / kWidth, kWidth, 0, stream_>>>(weights(0), gradients(0)); }

  // The layers lie one after another, so a bucket of them is one array.
  float* gradients(int layer) { return gradients_.data() + layer * kLayerSize; }

  std::vector<float> current_weights() {
    lab::check(cudaStreamSynchronize(stream_));
    lab::check(cudaGetLastError());
    return weights_.to_host();
  }

  // Of this rank's samples, at the last forward().
  double loss() {
    std::vector<float> out(samples_.count * kWidth), targets(out.size());
    lab::check(cudaStreamSynchronize(stream_));
    lab::check(cudaMemcpy(out.data(), activation(kLayers), 4 * out.size(), cudaMemcpyDefault));
    lab::check(cudaMemcpy(targets.data(), targets_.data(), 4 * out.size(), cudaMemcpyDefault));
    double sum = 0;
    for (size_t i = 0; i < out.size(); ++i) sum += (out[i] - targets[i]) * (out[i] - targets[i]);
    return sum / 2 / kBatch;
  }

 private:
  static constexpr size_t kRoom = size_t{kBatch} * kWidth;

  void upload(float* to, const std::vector<float>& values) {
    lab::check(cudaMemcpyAsync(to, values.data(), 4 * values.size(), cudaMemcpyDefault, stream_));
  }
  float* weights(int layer) { return weights_.data() + layer * kLayerSize; }
  float* activation(int layer) { return activations_.data() + layer * kRoom; }
  float* error(int layer) { return errors_.data() + layer * kRoom; }

  lab::Piece samples_;
  int rows_;
  cudaStream_t stream_;
  lab::DeviceArray<float> weights_{kParameters}, gradients_{kParameters}, targets_{kRoom};
  lab::DeviceArray<float> activations_{(kLayers + 1) * kRoom}, errors_{kLayers * kRoom};
};

// What data-parallel training has to equal: the same steps on one rank, with the whole batch.
struct OneRankRun {
  // Weights are below 1, so this is a few roundings for each step.
  static constexpr double kTolerance = 1e-6;
  std::vector<float> weights;
  double first_loss = 0, last_loss = 0;

  OneRankRun() {
    Replica alone(0, 1, nullptr);
    for (int step = 0; step < kSteps; ++step) {
      alone.forward();
      (step == 0 ? first_loss : last_loss) = alone.loss();
      for (int layer = kLayers - 1; layer >= 0; --layer) alone.backward(layer);
      alone.update();
    }
    weights = alone.current_weights();
  }

  // Infinite if there is a NaN.
  [[nodiscard]] double difference(const std::vector<float>& other) const {
    double most = 0;
    for (size_t i = 0; i < weights.size(); ++i)
      most = std::isnan(other[i] - weights[i]) ? INFINITY
                                               : std::fmax(most, std::abs(other[i] - weights[i]));
    return most;
  }
};
