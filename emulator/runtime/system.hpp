// All that the emulator asks of the operating system. A port starts here.
#pragma once

#include <cstdint>

#include "sites.hpp"

namespace lab::emu::system {

// Address space that costs nothing and faults until made usable.
uintptr_t reserve(size_t bytes);
bool make_usable(uintptr_t start, size_t bytes);
bool make_unusable(uintptr_t start, size_t bytes);
size_t page_bytes();
// Gives the pages back; they stay usable.
void discard(uintptr_t start, size_t bytes);
bool is_mapped(uintptr_t address);

// Remembers the executable or module that holds `address` as the code under test.
void adopt_program(uintptr_t address);
// Where a return address lies within that program's file, or 0 if it is somewhere else.
uintptr_t offset_in_program(uintptr_t pc);
// From the first byte of that program to its last.
struct Extent {
  uintptr_t start = 0, end = 0;
};
Extent program_extent();
bool is_program_data(uintptr_t address);
bool is_read_only(uintptr_t address);
uintptr_t function_containing(uintptr_t pc);

// Calls `handler` before a fatal signal ends the process, with a description, the faulting stack,
// and the address that could not be accessed (else 0).
using CrashHandler = void (*)(const char* cause, const Stack& stack, uintptr_t address);
void on_crash(CrashHandler handler);

[[noreturn]] void fail(const char* why);

}  // namespace lab::emu::system
