// How the harness and `lab run` steer the emulator. Kernel files never include this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "emulator/include/lab_emulator/export.hpp"

namespace lab::emu {

// A standalone program takes these from its environment, which `lab run` sets.
constexpr const char* kReportVariable = "LAB_EMULATOR_REPORT";  // a file for take_report()
constexpr const char* kCountersVariable = "LAB_EMULATOR_COUNTERS";
constexpr const char* kUncheckedVariable = "LAB_EMULATOR_UNCHECKED";
constexpr const char* kDevicesVariable = "LAB_EMULATOR_DEVICES";
constexpr const char* kStepsVariable = "LAB_EMULATOR_MAX_STEPS";
constexpr const char* kScheduleVariable = "LAB_EMULATOR_SCHEDULE";
constexpr const char* kFootprintsVariable = "LAB_EMULATOR_FOOTPRINTS";  // "sum 32 1024 scale 18 0"

constexpr uint64_t kDefaultMaxSteps = uint64_t{1} << 27;
constexpr int kMaxDevices = 8;

// What nvcc gave a kernel. The instances of a template share a name.
struct Footprint {
  std::string kernel;
  int registers;        // for each thread
  size_t shared_bytes;  // without the dynamic array
};

struct Options {
  bool checked = true;  // false for code that was compiled without the memory hooks
  bool counters = false;
  bool per_thread_default_stream = false;
  int devices = 1;
  uint64_t max_steps = kDefaultMaxSteps;  // branches that may pass while no thread finishes
  uint64_t max_threads = UINT64_MAX;      // in one launch; a larger one is refused
  uint64_t schedule = 0;  // 0 runs blocks and threads in order; any other seeds another order
  std::vector<Footprint> footprints;  // where nvcc was asked
  std::string report_path;            // an empty file, for the report at exit or after a crash
};

LAB_EXPORT Options& options();

// Tells findings what to call an allocation.
LAB_EXPORT void name_allocation(const void* base, const std::string& name, size_t element_size);

// Makes an allocation count as never written, whatever it holds.
LAB_EXPORT void mark_unset(const void* base);

// The findings and counters since the last call, as JSON with raw code addresses.
// emulator/analysis turns them into files and lines.
LAB_EXPORT std::string take_report();

}  // namespace lab::emu
