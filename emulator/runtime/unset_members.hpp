// Unset bytes that were loaded as part of a struct or a vector of which the rest was set.
//
// That load is legal, for the bytes may be padding, or a tail that nothing uses. They hold the
// poison of fresh memory, by which they are known wherever they are copied. A thread that reads
// them by themselves must have the poison in the next thing that it stores, as it does after a move
// or arithmetic on floats; and that store must not be of a single result to global memory.
#pragma once

#include "accesses.hpp"

namespace lab::emu {

// Nothing is followed until there is such a load.
extern bool has_partial_loads;

// For a load of which `shadow` lacks some bytes.
void note_partial_load(Thread& thread, const Array& array, const Shadow& shadow,
                       const Access& access);
// For every access of a thread that is within bounds. `array` is null for its own stack.
void follow_unset(Thread& thread, const Array* array, const Access& access);
// A variable has got its first value, perhaps by no store that has a hook.
void follow_unset_into(const Thread& thread, uintptr_t start, size_t bytes);
// The thread is at its end.
void settle_unset();

}  // namespace lab::emu
