#include "atomics.hpp"

#include <string_view>

#include "counters.hpp"
#include "lab_emulator/atomics.hpp"
#include "races.hpp"
#include "registered_memory.hpp"

void lab::emu::begin_atomic(Thread& thread, const Access& access, bool compares) {
  const bool global = is_global(access.address);
  summary().order_matters = true;
  for (size_t i = 0; compares && i < std::min(thread.loads, thread.last_loads.size()); ++i) {
    const Thread::Load& load = thread.last_loads[i];
    if (load.address - access.address >= access.size) continue;
    excuse_as_guess(*load.site);
    thread.has_looked[global] = true;
  }
  pause_before_atomic(thread, global);
  thread.has_looked[global] = true;
  check_aligned_access(thread, access);
}

using namespace lab::emu;

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define LAB_DEFINE_ATOMIC(name, T, update)                                                   \
  T name(T* address, T value) {                                                              \
    constexpr bool kNeedsOld = std::string_view(#name) != "atomicExch";                      \
    constexpr bool kCompares =                                                               \
        std::string_view(#name) == "atomicMin" || std::string_view(#name) == "atomicMax";    \
    return atomic_update(                                                                    \
        address, LAB_CALLER, [&]([[maybe_unused]] T old) { return static_cast<T>(update); }, \
        kNeedsOld, kCompares);                                                               \
  }
#define LAB_DEFINE_CAS(T)                                                                       \
  T atomicCAS(T* address, T expected, T value) {                                                \
    return atomic_update(                                                                       \
        address, LAB_CALLER, [&](T old) { return old == expected ? value : old; }, true, true); \
  }
// NOLINTEND(bugprone-macro-parentheses)
LAB_ATOMICS(LAB_DEFINE_ATOMIC)
LAB_CAS_TYPES(LAB_DEFINE_CAS)

void __threadfence_block() { fence(device_thread("__threadfence_block", LAB_CALLER), false); }

void __threadfence() { fence(device_thread("__threadfence", LAB_CALLER), true); }
