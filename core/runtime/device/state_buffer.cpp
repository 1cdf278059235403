#include "runtime/device/state_buffer.hpp"

#include <algorithm>

namespace larmor {

void upload(Device& device, StatePointer to, const std::vector<Complex>& values) {
  if (values.empty()) return;
  const std::size_t bytes = values.size() * bytes_per_value(to.precision());
  if (to.precision() == Precision::float64) return device.upload(to.bytes(), values.data(), bytes);
  std::vector<ComplexOf<float>> rounded(values.size());
  std::transform(values.begin(), values.end(), rounded.begin(),
                 [](const Complex& z) { return complex_cast<float>(z); });
  device.upload(to.bytes(), rounded.data(), bytes);
}

std::vector<Complex> download(Device& device, StatePointer from, std::size_t count) {
  std::vector<Complex> values(count);
  if (count == 0) return values;
  const std::size_t bytes = count * bytes_per_value(from.precision());
  if (from.precision() == Precision::float64) {
    device.download(values.data(), from.bytes(), bytes);
    return values;
  }
  std::vector<ComplexOf<float>> stored(count);
  device.download(stored.data(), from.bytes(), bytes);
  std::transform(stored.begin(), stored.end(), values.begin(),
                 [](const ComplexOf<float>& z) { return complex_cast<double>(z); });
  return values;
}

}  // namespace larmor
