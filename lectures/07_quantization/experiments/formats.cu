// weight formats: bytes, error and time
//
// The error is that of y, on 64 x 1,024 weights: bell-shaped, and then with one in 1,000 made 20
// times larger. The time is for 28,672 x 8,192, by the best rung for the format.
// lab: needs sm_80
#include "../row_per_warp.cuh"
#include "device/mma.cuh"
#include "rounding.cuh"
#include "timing/median.cuh"

namespace sixteen {
#include "../bf16_gemv/01_wide_loads.cu"  // NOLINT(bugprone-suspicious-include)
}
namespace eight {
#include "../int8_gemv/01_row_scale.cu"  // NOLINT(bugprone-suspicious-include)
}
namespace four {
#include "../int4_gemv/04_long_runs.cu"  // NOLINT(bugprone-suspicious-include)
}

using lab::DeviceArray;

constexpr int kSmallRows = 64, kSmallCols = 1024, kLargeRows = 28'672, kLargeCols = 8192;

// Device memory that holds `values`, `times` over.
template <class T>
struct Repeated : DeviceArray<T> {
  Repeated(const std::vector<T>& values, size_t times) : DeviceArray<T>(values.size() * times) {
    lab::check(
        cudaMemcpy(this->data(), values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
    for (size_t done = values.size(); done < this->size(); done *= 2) {
      const size_t bytes = std::min(done, this->size() - done) * sizeof(T);
      lab::check(cudaMemcpy(this->data() + done, this->data(), bytes, cudaMemcpyDefault));
    }
  }
};

std::vector<uint32_t> pack_nibbles(const std::vector<int8_t>& codes) {
  std::vector<uint32_t> words(codes.size() / 8);
  for (size_t i = 0; i < codes.size(); ++i) words[i / 8] |= uint32_t(codes[i] + 8) << i % 8 * 4;
  return words;
}

struct Format {
  const char* name;
  int bits;
  size_t group;  // weights for each scale
};

// Stores the weights in the format, repeated to fill rows x cols, and gives `use` the launch.
template <class Use>
std::vector<bf16> run(Format format, const std::vector<float>& w, const std::vector<float>& token,
                      int rows, int cols, Use use) {
  const size_t times = size_t(rows) * cols / w.size();
  const Repeated<bf16> x({token.begin(), token.end()}, cols / token.size());
  const DeviceArray<bf16> y(rows);
  if (format.bits == 16) {
    const Repeated<bf16> weights({w.begin(), w.end()}, times);
    use([&] { sixteen::solve(weights.data(), x.data(), y.data(), rows, cols); });
  } else if (format.bits == 8) {
    const Rounded<bf16> rounded(w, format.group, 127);
    const Repeated<int8_t> weights(rounded.codes, times);
    const Repeated<bf16> scales(rounded.scale_for_each(kSmallCols), times);
    use([&] { eight::solve(weights.data(), scales.data(), x.data(), y.data(), rows, cols); });
  } else {
    const Rounded<bf16> rounded(w, format.group, 7);
    const Repeated<uint32_t> weights(pack_nibbles(rounded.codes), times);
    const Repeated<bf16> scales(rounded.scale_for_each(128), times);
    use([&] { four::solve(weights.data(), scales.data(), x.data(), y.data(), rows, cols); });
  }
  lab::check(cudaGetLastError());
  return y.to_host();
}

int main() {
  const auto normal = bell_curve(size_t{kSmallRows} * kSmallCols, 1);
  auto token = bell_curve(kSmallCols, 2), outliers = normal;
  for (float& value : token) value = bf16(value);
  for (size_t i = 0; i < outliers.size(); i += 1000) outliers[i] *= 20;

  printf("%-24s %6s %7s %9s %9s\n", "format", "bytes", "normal", "outliers", "time");
  std::vector<double> errors;
  for (const Format format : {Format{"bf16", 16, 0},
                              {"int8, scale for each row", 8, kSmallCols},
                              {"int8, one scale", 8, normal.size()},
                              {"int4, groups of 128", 4, 128},
                              {"int4, scale for each row", 4, kSmallCols}}) {
    const auto error = [&](const std::vector<float>& w) {
      const auto y = run(format, w, token, kSmallRows, kSmallCols, [](auto launch) { launch(); });
      return percent_error(y.data(), token.data(), w, kSmallCols);
    };
    const double bytes = format.bits / 8.0 + (format.group > 0 ? 2.0 / double(format.group) : 0);
    printf("%-24s %6.3f %6.1f%% %8.1f%%", format.name, bytes, error(normal),
           errors.emplace_back(error(outliers)));
    std::optional<double> time;
    if (lab::kOnGpu) {
      run(format, normal, token, kLargeRows, kLargeCols,
          [&](auto launch) { time = lab::median_time(launch); });
    }
    lab::print_time(time);
    printf("\n");
  }
  return std::is_sorted(errors.begin(), errors.end()) ? 0 : 1;
}
