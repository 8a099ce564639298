// Hopper's functions for clusters of blocks. In a launch with none, each block is its own.
#pragma once

#include "atomics.hpp"
#include "launch_attributes.hpp"

namespace lab::emu {
LAB_EXPORT void choose_hopper();
}  // namespace lab::emu

LAB_EXPORT cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel,
                                                      const cudaLaunchConfig_t* config);
LAB_EXPORT cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* kernel,
                                                            const cudaLaunchConfig_t* config);

template <class... P>
LAB_INLINE cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, void (*kernel)(P...),
                                                      const cudaLaunchConfig_t* config) {
  return cudaOccupancyMaxActiveClusters(clusters, (const void*)kernel, config);
}
template <class... P>
LAB_INLINE cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, void (*kernel)(P...),
                                                            const cudaLaunchConfig_t* config) {
  return cudaOccupancyMaxPotentialClusterSize(blocks, (const void*)kernel, config);
}

LAB_EXPORT unsigned __clusterDimIsSpecified();
LAB_EXPORT dim3 __clusterDim();
LAB_EXPORT dim3 __clusterRelativeBlockIdx();
LAB_EXPORT dim3 __clusterGridDimInClusters();
LAB_EXPORT dim3 __clusterIdx();
LAB_EXPORT unsigned __clusterRelativeBlockRank();
LAB_EXPORT unsigned __clusterSizeInBlocks();

LAB_EXPORT unsigned __isCtaShared(const void* pointer);
LAB_EXPORT unsigned __isClusterShared(const void* pointer);
LAB_EXPORT void* __cluster_map_shared_rank(const void* pointer, unsigned rank);
LAB_EXPORT unsigned __cluster_query_shared_rank(const void* pointer);

LAB_EXPORT void __cluster_barrier_arrive();
LAB_EXPORT void __cluster_barrier_wait();
LAB_EXPORT void __cluster_barrier_arrive_relaxed();
LAB_INLINE void __threadfence_cluster() { __threadfence(); }
