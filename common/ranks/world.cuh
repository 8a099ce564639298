// One rank for each process: mpirun starts them, MPI introduces them, and NCCL moves the data.
// A file that includes this says `lab: needs nccl, mpi`.
#pragma once

#define OMPI_SKIP_MPICXX
#include <mpi.h>
#include <nccl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <thread>

#include "device/cuda_check.cuh"

namespace lab {

inline void check(ncclResult_t result) {
  if (result == ncclSuccess) return;
  throw std::runtime_error(std::string("NCCL: ") + ncclGetErrorString(result) + ". " +
                           ncclGetLastError(nullptr));
}

class World {
 public:
  // All of a main(): runs body(world) on every rank, and succeeds only if all return true. An
  // exception on one rank ends them all. The program takes one option, `--kill-rank R`.
  template <class Body>
  static int run(int argc, char** argv, Body body) {
    MPI_Init(&argc, &argv);
    World world;
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &world.size_);
    // Catching would first run destructors, and cudaFree waits for a kernel that may never end.
    std::set_terminate(abort_all);
    world.read_options({argv + 1, argv + argc});
    world.choose_device();
    world.connect();
    const bool right = world.largest(body(world) ? 0 : 1) == 0;
    check(ncclCommDestroy(world.comm_));
    MPI_Finalize();
    return right ? 0 : 1;
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] ncclComm_t comm() const { return comm_; }

  // cudaStreamSynchronize would wait for ever on a peer that is gone. This gives up with an error.
  void wait(cudaStream_t stream) const {
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    cudaError_t state = cudaSuccess;
    while ((state = cudaStreamQuery(stream)) == cudaErrorNotReady) {
      ncclResult_t trouble = ncclSuccess;
      check(ncclCommGetAsyncError(comm_, &trouble));
      check(trouble);
      if (std::chrono::steady_clock::now() > deadline)
        throw std::runtime_error("another rank has not answered for a minute");
      std::this_thread::yield();
    }
    check(state);
  }

  // The rank that --kill-rank names dies here with no warning, as one that is out of memory would.
  void die_if_asked() const {
    if (rank_ == victim_) std::raise(SIGKILL);
  }

  // The largest of all the ranks' values. It goes by MPI, so it can judge what NCCL did.
  [[nodiscard]] double largest(double value) const {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
  }

 private:
  static constexpr std::chrono::seconds kPatience{60};

  [[noreturn]] static void abort_all() {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    try {
      if (const std::exception_ptr error = std::current_exception()) std::rethrow_exception(error);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "rank %d: %s\n", rank, error.what());
    }
    MPI_Abort(MPI_COMM_WORLD, 1);
    std::abort();
  }

  void read_options(const std::vector<std::string>& words) {
    for (int rank = 0; rank < size_; ++rank) {
      if (words == std::vector<std::string>{"--kill-rank", std::to_string(rank)}) victim_ = rank;
    }
    if (!words.empty() && victim_ < 0)
      throw std::invalid_argument("the only option is --kill-rank R, with R below " +
                                  std::to_string(size_));
  }

  void choose_device() {
    MPI_Comm host;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &host);
    int place = 0, neighbours = 0, devices = 0;
    MPI_Comm_rank(host, &place);
    MPI_Comm_size(host, &neighbours);
    MPI_Comm_free(&host);
    check(cudaGetDeviceCount(&devices));
    check(cudaSetDevice(place % devices));
    if (neighbours <= devices) return;
    if (neighbours < size_) {
      throw std::runtime_error("this host has " + std::to_string(neighbours) + " ranks for " +
                               std::to_string(devices) + " GPUs; across hosts, each needs its own");
    }
    // NCCL refuses two ranks on one card of one host, so each rank poses as a host of its own.
    // They then talk over sockets, which must stay on the loopback interface.
    setenv("NCCL_HOSTID", ("kernel-lab-" + std::to_string(getpid())).c_str(), 1);
    setenv("NCCL_SOCKET_IFNAME", "lo", 1);
    setenv("NCCL_NET", "Socket", 1);
    if (rank_ == 0) {
      std::printf(
          "%d ranks share %d GPU%s and talk over loopback, so times would tell\nnothing about a "
          "real "
          "interconnect.\n",
          size_, devices, devices == 1 ? "" : "s");
      std::fflush(stdout);
    }
  }

  void connect() {
    ncclUniqueId id;
    if (rank_ == 0) check(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    check(ncclCommInitRank(&comm_, size_, id, rank_));
  }

  int rank_ = 0, size_ = 1, victim_ = -1;
  ncclComm_t comm_ = nullptr;
};

}  // namespace lab
