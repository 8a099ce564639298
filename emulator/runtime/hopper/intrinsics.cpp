// What lab_emulator/clusters.hpp declares.
#include "cluster.hpp"
#include "cluster_barrier.hpp"
#include "lab_emulator/builtins.hpp"
#include "lab_emulator/clusters.hpp"

using namespace lab::emu;

dim3 __clusterDim() {
  return device_thread("__clusterDim", LAB_CALLER).block->grid->launch->cluster;
}

unsigned __clusterSizeInBlocks() {
  return device_thread("__clusterSizeInBlocks", LAB_CALLER)
      .block->grid->launch->blocks_per_cluster();
}

unsigned __clusterDimIsSpecified() { return __clusterSizeInBlocks() > 1 ? 1 : 0; }

unsigned __clusterRelativeBlockRank() {
  return device_thread("__clusterRelativeBlockRank", LAB_CALLER).block->rank;
}

dim3 __clusterRelativeBlockIdx() { return unflatten(__clusterRelativeBlockRank(), __clusterDim()); }

dim3 __clusterGridDimInClusters() {
  const dim3 size = __clusterDim();
  return {gridDim.x / size.x, gridDim.y / size.y, gridDim.z / size.z};
}

dim3 __clusterIdx() {
  const dim3 size = __clusterDim();
  return {blockIdx.x / size.x, blockIdx.y / size.y, blockIdx.z / size.z};
}

unsigned __isCtaShared(const void* pointer) { return __isShared(pointer); }

unsigned __isClusterShared(const void* pointer) {
  return to_window(reinterpret_cast<uintptr_t>(pointer)) != ~0U ? 1 : 0;
}

void* __cluster_map_shared_rank(const void* pointer, unsigned rank) {
  Thread& thread = device_thread("map_shared_rank", LAB_CALLER);
  pass_site(thread, LAB_CALLER, SiteKind::WarpOperation);
  return hopper::spot_at(thread, reinterpret_cast<uintptr_t>(pointer))
      .in_block(thread, rank)
      .bytes();
}

unsigned __cluster_query_shared_rank(const void* pointer) {
  Thread& thread = device_thread("query_shared_rank", LAB_CALLER);
  pass_site(thread, LAB_CALLER, SiteKind::WarpOperation);
  return hopper::spot_at(thread, reinterpret_cast<uintptr_t>(pointer)).owner->rank;
}

void __cluster_barrier_arrive() {
  hopper::arrive_at_cluster_barrier(device_thread("the cluster's barrier", LAB_CALLER), LAB_CALLER,
                                    false);
}

void __cluster_barrier_arrive_relaxed() {
  hopper::arrive_at_cluster_barrier(device_thread("the cluster's barrier", LAB_CALLER), LAB_CALLER,
                                    true);
}

void __cluster_barrier_wait() {
  hopper::wait_at_cluster_barrier(device_thread("the cluster's barrier", LAB_CALLER), LAB_CALLER);
}
