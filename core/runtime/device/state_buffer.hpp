#pragma once

#include <vector>

#include "runtime/device/buffer.hpp"

namespace larmor {

// Between a device's array of either precision and the host's doubles.
void upload(Device& device, StatePointer to, const std::vector<Complex>& values);
std::vector<Complex> download(Device& device, StatePointer from, std::size_t count);

// A device's array in the precision of the state, zero at first.
class StateBuffer {
 public:
  StateBuffer() = default;
  StateBuffer(Device& device, Precision precision, std::size_t size)
      : device_(&device),
        precision_(precision),
        bytes_(device, size * bytes_per_value(precision)) {}

  StatePointer data() const { return {bytes_.data(), precision_}; }
  std::size_t size() const { return bytes_.size() / bytes_per_value(precision_); }

  // The same memory as scratch for doubles, of which it may hold only half as many.
  Complex* as_doubles() const { return reinterpret_cast<Complex*>(bytes_.data()); }
  Offset size_as_doubles() const { return static_cast<Offset>(bytes_.size() / sizeof(Complex)); }

  void upload(const std::vector<Complex>& values) { larmor::upload(*device_, data(), values); }
  std::vector<Complex> download(std::size_t count) const {
    return larmor::download(*device_, data(), count);
  }

 private:
  Device* device_ = nullptr;
  Precision precision_ = Precision::float64;
  Buffer<char> bytes_;
};

}  // namespace larmor
