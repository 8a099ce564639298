#include <execinfo.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "system.hpp"

namespace lab::emu::system {
namespace {

struct Segment {
  uintptr_t start, size, load_base;
  bool writable, in_program;
};

std::vector<Segment>& segments() {
  static auto* const all = new std::vector<Segment>;
  return *all;
}

template <class Predicate>
const Segment* find_segment(uintptr_t address, Predicate wanted) {
  for (const Segment& segment : segments()) {
    if (address - segment.start < segment.size && wanted(segment)) return &segment;
  }
  return nullptr;
}

int list_segments(dl_phdr_info* object, size_t, void*) {
  for (int i = 0; i < object->dlpi_phnum; ++i) {
    const auto& header = object->dlpi_phdr[i];
    if (header.p_type != PT_LOAD && header.p_type != PT_GNU_RELRO) continue;
    const bool writable = header.p_type == PT_LOAD && (header.p_flags & PF_W) != 0;
    segments().push_back(
        {object->dlpi_addr + header.p_vaddr, header.p_memsz, object->dlpi_addr, writable, false});
  }
  return 0;
}

CrashHandler crash_handler = nullptr;

void handle_signal(int number, siginfo_t* signal, void*) {
  std::array<void*, 64> frames{};
  const int count = backtrace(frames.data(), frames.size());
  Stack stack;
  for (int i = 0; i < count; ++i) stack.push_back(reinterpret_cast<uintptr_t>(frames[i]));
  // Past this handler and the kernel's trampoline stands the faulting instruction itself, where
  // the rest are return addresses.
  if (count > 2) ++stack[2];
  crash_handler(number == SIGFPE    ? "an integer division by zero"
                : number == SIGABRT ? "an abort"
                : number == SIGSEGV ? "a bad pointer or a stack overflow"
                                    : "an illegal instruction",
                stack, number == SIGSEGV ? reinterpret_cast<uintptr_t>(signal->si_addr) : 0);
  std::raise(number);
}

}  // namespace

uintptr_t reserve(size_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) fail("cannot reserve address space; is `ulimit -v` set?");
  return reinterpret_cast<uintptr_t>(start);
}

bool make_usable(uintptr_t start, size_t bytes) {
  return mprotect(reinterpret_cast<void*>(start), bytes, PROT_READ | PROT_WRITE) == 0;
}

bool make_unusable(uintptr_t start, size_t bytes) {
  return mprotect(reinterpret_cast<void*>(start), bytes, PROT_NONE) == 0;
}

size_t page_bytes() {
  static const auto kBytes = size_t(sysconf(_SC_PAGESIZE));
  return kBytes;
}

void discard(uintptr_t start, size_t bytes) {
  madvise(reinterpret_cast<void*>(start), bytes, MADV_DONTNEED);
}

bool is_mapped(uintptr_t address) {
  const auto page = page_bytes();
  return msync(reinterpret_cast<void*>(address / page * page), 1, MS_ASYNC) == 0;
}

void adopt_program(uintptr_t address) {
  segments().clear();
  dl_iterate_phdr(list_segments, nullptr);
  const Segment* home = find_segment(address, [](const Segment&) { return true; });
  for (Segment& segment : segments()) {
    segment.in_program = home != nullptr && segment.load_base == home->load_base;
  }
}

uintptr_t offset_in_program(uintptr_t pc) {
  const Segment* segment = find_segment(pc, [](const Segment& s) { return s.in_program; });
  return segment != nullptr ? pc - segment->load_base : 0;
}

Extent program_extent() {
  Extent extent;
  for (const Segment& segment : segments()) {
    if (!segment.in_program) continue;
    extent = {segment.load_base, std::max(extent.end, segment.start + segment.size)};
  }
  return extent;
}

bool is_program_data(uintptr_t address) {
  return find_segment(address, [](const Segment& s) { return s.in_program && s.writable; });
}

bool is_read_only(uintptr_t address) {
  return find_segment(address, [](const Segment& s) { return !s.writable; });
}

uintptr_t function_containing(uintptr_t pc) {
  return reinterpret_cast<uintptr_t>(_Unwind_FindEnclosingFunction(reinterpret_cast<void*>(pc)));
}

void on_crash(CrashHandler handler) {
  crash_handler = handler;
  static std::array<char, size_t{256} * 1024> spare_stack;  // the usual one may have overflowed
  stack_t stack{};
  stack.ss_sp = spare_stack.data();
  stack.ss_size = spare_stack.size();
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = handle_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    sigaction(number, &action, nullptr);
  }
}

void fail(const char* why) {
  std::fprintf(stderr, "emulator: %s\n", why);
  std::_Exit(2);
}

}  // namespace lab::emu::system
