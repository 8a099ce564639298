// Stands in for libcuda.so.1. FAKE_DRIVER holds its version, then the card's capability or 0.
#include <cstdio>
#include <cstdlib>

namespace {

int setting(int which) {
  char* rest = std::getenv("FAKE_DRIVER");
  long value = 0;
  for (int i = 0; rest != nullptr && i <= which; ++i) value = std::strtol(rest, &rest, 10);
  return int(value);
}

int answer(int* result, int value) {
  *result = value;
  return 0;
}

}  // namespace

extern "C" {
int cuInit(unsigned) { return setting(1) == 0 ? 100 : 0; }
int cuDriverGetVersion(int* version) { return answer(version, setting(0)); }
int cuDeviceGetCount(int* count) { return answer(count, 1); }
int cuDeviceGetAttribute(int* value, int attribute, int) {
  if (attribute == 97) return answer(value, (setting(1) == 75 ? 64 : 99) * 1024);
  return answer(value, attribute == 75 ? setting(1) / 10 : setting(1) % 10);
}
int cuDeviceGetName(char* name, int size, int) {
  return std::snprintf(name, size, "Fake Card") < 0;
}
}
