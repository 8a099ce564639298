#include "platform/errors.hpp"

#include <cstdio>

namespace lab {

int guarded_main(const std::function<int()>& body) noexcept {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // keeps results and progress in order in a log
  try {
    return body();
  } catch (const std::bad_alloc&) {
    std::fputs("lab: this machine ran out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "lab: %s\n", error.what());
  }
  return kExitBadUsage;
}

}  // namespace lab
