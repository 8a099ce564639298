// N ranks in one process. Each has a device, a stream and memory of its own, and they talk only by
// messages. Rank r is on device r % devices, so ranks share a card when they outnumber the cards.
//
//   static lab::Ranks ranks;
//   ranks.begin(4);
//   lab::PerRank<float> data = ranks.allocate<float>(n);
//   kernel<<<blocks, threads, 0, ranks.stream(r)>>>(data[r]);
//   ranks.send(0, data[0], 1, data[1], n);   // any number of these make one round
//   ranks.exchange();
//   ranks.end();
#pragma once

#include <algorithm>
#include <array>
#include <deque>

#include "device/scratch.cuh"
#include "ranks/piece.hpp"

namespace lab {

template <class T>
using PerRank = std::array<T*, kMostRanks>;

// What has been sent since begin(). A link is one direction between two ranks.
struct Traffic {
  size_t bytes[kMostRanks][kMostRanks] = {};  // [from][to]
  int rounds = 0;

  [[nodiscard]] size_t sent_by(int rank) const {
    size_t sum = 0;
    for (const size_t link : bytes[rank]) sum += link;
    return sum;
  }
  [[nodiscard]] size_t received_by(int rank) const {
    size_t sum = 0;
    for (const auto& from : bytes) sum += from[rank];
    return sum;
  }
  [[nodiscard]] size_t busiest_link() const {
    size_t most = 0;
    for (const auto& from : bytes)
      most = std::max(most, *std::max_element(from, from + kMostRanks));
    return most;
  }
  [[nodiscard]] size_t busiest_sender() const {
    size_t most = 0;
    for (int rank = 0; rank < kMostRanks; ++rank) most = std::max(most, sent_by(rank));
    return most;
  }
};

// No call here blocks the host: everything is queued on streams, and ordered by events. It keeps
// its streams and memory for the next begin() and never frees them, so make it static.
class Ranks {
 public:
  // The ranks' work will follow what the caller has queued on its default stream.
  void begin(int count) {
    if (count < 1 || count > kMostRanks)
      throw std::invalid_argument("there can be 1 to 8 ranks, not " + std::to_string(count));
    size_ = count;
    allocations_ = 0;
    traffic_ = {};
    messages_.clear();
    check(cudaGetDevice(&home_));
    if (start_ == nullptr) check(cudaEventCreateWithFlags(&start_, cudaEventDisableTiming));
    check(cudaEventRecord(start_));
    for (int rank = 0; rank < size_; ++rank) {
      if (members_[rank].stream == nullptr) create(rank);
      check(cudaStreamWaitEvent(stream(rank), start_));
    }
  }

  // What the caller queues next on its default stream will follow the ranks' work.
  void end() {
    if (!messages_.empty()) throw std::logic_error("a message was sent, but never exchanged");
    mark_ready();
    check(cudaSetDevice(home_));
    for (int rank = 0; rank < size_; ++rank)
      check(cudaStreamWaitEvent(nullptr, members_[rank].ready));
  }

  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }
  // A number as a place on the ring: wrap(rank - 1) and wrap(rank + 1) are a rank's neighbours.
  [[nodiscard]] int wrap(int rank) const { return (rank % size_ + size_) % size_; }

  // The rank's stream. It also makes the rank's device the current one, as a launch needs.
  cudaStream_t stream(int rank) {
    check(cudaSetDevice(member(rank).device));
    return members_[rank].stream;
  }

  // `count` elements of garbage on each rank, good until the next begin().
  template <class T>
  PerRank<T> allocate(size_t count) {
    if (allocations_ == memory_.size()) memory_.emplace_back();
    PerRank<T> arrays{};
    for (int rank = 0; rank < size_; ++rank) {
      stream(rank);
      const size_t bytes = std::max<size_t>(count, 1) * sizeof(T);
      arrays[rank] = reinterpret_cast<T*>(memory_[allocations_][rank].reserve(bytes));
    }
    ++allocations_;
    return arrays;
  }

  // A copy in the rank's stream that is no message: within the rank, or to or from the caller.
  template <class T>
  void copy(int rank, T* to, const T* from, size_t count) {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream(rank)));
  }

  // Adds a message to the next round. One that a rank sends to itself crosses no link.
  template <class T>
  void send(int from, const T* source, int to, T* destination, size_t count) {
    member(from), member(to);
    if (count > 0) messages_.push_back({from, to, source, destination, count * sizeof(T)});
  }

  // One round. Its messages travel at the same time, so none may read what another writes.
  void exchange() {
    start_exchange();
    finish_exchange();
  }

  // Each message follows the work that its two ranks have queued so far. What they queue from now
  // until finish_exchange() runs beside it.
  void start_exchange() {
    mark_ready();
    bool crossed = false;
    for (const Message& message : messages_) {
      Member& receiver = members_[message.to];
      stream(message.to);
      check(cudaStreamWaitEvent(receiver.inbox, members_[message.from].ready));
      check(cudaStreamWaitEvent(receiver.inbox, receiver.ready));
      check(cudaMemcpyAsync(message.destination, message.source, message.bytes, cudaMemcpyDefault,
                            receiver.inbox));
      check(cudaEventRecord(receiver.arrived, receiver.inbox));
      if (message.from == message.to) continue;
      traffic_.bytes[message.from][message.to] += message.bytes;
      crossed = true;
    }
    traffic_.rounds += crossed ? 1 : 0;
  }

  // From here on, a receiver may read what it got, and a sender may overwrite what it sent.
  void finish_exchange() {
    for (const Message& message : messages_) {
      for (const int rank : {message.from, message.to})
        check(cudaStreamWaitEvent(stream(rank), members_[message.to].arrived));
    }
    messages_.clear();
  }

  // Each rank's later work here follows what the same rank has queued so far in `other`. Two Ranks
  // give each rank two streams, so that one can communicate while the other computes.
  void follow(Ranks& other) {
    other.mark_ready();
    for (int rank = 0; rank < size_; ++rank)
      check(cudaStreamWaitEvent(stream(rank), other.member(rank).ready));
  }

 private:
  struct Member {
    int device = 0;
    cudaStream_t stream = nullptr, inbox = nullptr;
    cudaEvent_t ready = nullptr, arrived = nullptr;
  };
  struct Message {
    int from, to;
    const void* source;
    void* destination;
    size_t bytes;
  };

  Member& member(int rank) {
    if (rank < 0 || rank >= size_) {
      throw std::out_of_range("there is no rank " + std::to_string(rank) + " among " +
                              std::to_string(size_));
    }
    return members_[rank];
  }

  void create(int rank) {
    int devices = 0;
    check(cudaGetDeviceCount(&devices));
    Member& own = members_[rank];
    own.device = rank % devices;
    check(cudaSetDevice(own.device));
    for (cudaStream_t* stream : {&own.stream, &own.inbox})
      check(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking));
    for (cudaEvent_t* event : {&own.ready, &own.arrived})
      check(cudaEventCreateWithFlags(event, cudaEventDisableTiming));
      // Peer access spares a copy the detour through the host. The emulator goes without, so that a
      // kernel that reaches into another rank's memory is a finding.
#ifndef LAB_EMULATED_RUNTIME
    for (int peer = 0; peer < devices; ++peer) {
      int possible = 0;
      if (peer != own.device) check(cudaDeviceCanAccessPeer(&possible, own.device, peer));
      if (possible != 0 && cudaDeviceEnablePeerAccess(peer, 0) != cudaSuccess)
        cudaGetLastError();  // it was on already, or copies take the detour
    }
#endif
  }

  void mark_ready() {
    for (int rank = 0; rank < size_; ++rank)
      check(cudaEventRecord(members_[rank].ready, stream(rank)));
  }

  int size_ = 0, home_ = 0;
  cudaEvent_t start_ = nullptr;
  std::array<Member, kMostRanks> members_;
  std::deque<std::array<Scratch<char>, kMostRanks>> memory_;
  size_t allocations_ = 0;
  std::vector<Message> messages_;
  Traffic traffic_;
};

}  // namespace lab
