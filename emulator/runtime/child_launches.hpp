// Dynamic parallelism. What a kernel queues runs once its whole grid is over, a piece at a time,
// and each child's own children before its siblings. That is one of the orders that a card allows;
// races are judged by the order that it promises.
#pragma once

#include "streams.hpp"

namespace lab::emu {

// In a kernel: its block's own stream, the tail or the fire-and-forget stream. Null for any other.
Stream* child_stream(cudaStream_t handle);
void adopt_child(const Stream& stream, Work work);
// A kernel's cudaEventRecord and cudaStreamWaitEvent.
void record_among_children(const Stream& stream, cudaEvent_t event);
void wait_among_children(const Stream& stream, cudaEvent_t event);
// After each grid.
void run_children(const Operation& parent);

// The error that the current CUDA thread's own calls have left.
cudaError_t& last_error_of_thread();

}  // namespace lab::emu
